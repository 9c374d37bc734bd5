// The shapes of docs/api.md.
import type { Call, Card as WaitingCard, Limit, Mode } from "../assistant/types";
import type { CompareDetails } from "../compare/types";
import type { DocsDetail } from "../help/types";
import type { ContextSpent } from "../models/types";
import type { Dispute } from "../problems/types";
import type { SentDetail } from "../privacy/types";
import type { SummaryDetails } from "../summaries/types";

export type NoteRef = { vault: string; path: string };
export type Progress = {
  what: string;
  done: number;
  total: number;
  unit: "items" | "bytes";
  seconds_left?: number;
};
export type Span = {
  vault: string;
  vault_id?: string;
  path: string;
  title: string;
  headings: string[];
  date?: string;
  hash: string;
  start: number;
  end: number;
  line: number;
  plain: string;
  page?: number;
  url?: string;
  earlier?: { conversation: string; turn: string };
};
export type Quoted = Span & { quote: string; fragment?: boolean };

export type State = {
  version: string;
  ai: boolean;
  /** The embedding endpoints on other machines that are in use. */
  remote_search_models?: string[];
  vaults: Vault[];
  start_vault?: string;
  model?: { name: string; local: boolean; problem?: string };
  download?: { source: string; progress?: Progress; error?: string };
  scans?: (NoteRef & { progress?: Progress; error?: string })[];
  preferences?: Record<string, string>;
  cards?: (WaitingCard & { client: string })[];
};
export type Vault = {
  id: string;
  name: string;
  root: string;
  present: boolean;
  notes: number;
  indexing?: Progress;
  /** A background job, such as finding topics. */
  upkeep?: Progress;
  /** Grows whenever such a job has done something. */
  insight: number;
  paused: boolean;
  notice?: string;
};
export type Setting = {
  name: string;
  value?: string | null;
  fallback: string;
  help: string;
  choices?: string[];
};

export type Folders = { path: string; parent?: string; folders: string[] };
export type Tree = {
  notes: string[];
  checks: Record<string, CheckState>;
  skipped: { path: string; reason: string }[];
};
export type Note = NoteRef & {
  title: string;
  format: "markdown" | "html" | "text" | "code" | "csv" | "org" | "canvas" | "pdf" | "docx";
  text: string;
  hash: string;
  read_only?: string;
  body_start: number;
  properties: { name: string; values: string[] }[];
  saved_answer: boolean;
  pages?: number;
  scan?: { pages: number };
  view?: unknown;
};
export type Resolved = { paths: (string | null)[] };
export type Backlinks = { backlinks: Span[]; total: number };
export type Starters = {
  questions: string[];
  prompts: { name: string; path: string; text: string }[];
  random?: string;
  on_this_day: { path: string; title: string; date: string }[];
};
export type NamedNote = NoteRef & { title: string };
export type Hit = Span & { score: number; marks: [number, number][] };
export type SearchResult = { hits: Hit[]; notices: string[] };

export type Person = { name: string; path?: string; spellings: string[]; mentions: number };
export type Tag = { name: string; notes: number };
export type Mentions = { mentions: Span[]; total: number };
export type Month = { days: { date: string; notes: number }[] };
export type Day = Mentions & { daily?: string; edited: { path: string; title: string }[] };

export type Model = {
  name: string;
  local: boolean;
  bytes: number;
  parameters: string;
  quantization: string;
  in_use: boolean;
};
export type Models = { models: Model[]; recommended: { name: string; bytes: number } };

export type Scope = { kind: "vault" | "file"; vaults: string[]; folder?: string; notes: NoteRef[] };
export type Ask = {
  compare?: string[];
  question: string;
  scope: Scope;
  open?: NoteRef & { unsaved?: string; selection?: string };
  attachments?: { name: string; data: string }[];
  replace?: string;
  mode?: Mode;
  review?: boolean;
  selected?: NoteRef[];
  deeper?: boolean;
};
export type Usage = { input_tokens: number; output_tokens: number; dollars?: number };
export type Conversation = {
  id: string;
  title: string;
  pinned: boolean;
  scope: Scope;
  model?: string;
  /** The remote model that it keeps. */
  choice?: string;
  updated: number;
  usage: Usage;
  /** Some of it went to a remote model; and some of that at an unknown price. */
  remote?: boolean;
  unpriced?: boolean;
  running: boolean;
};
export type Turn = {
  id: string;
  conversation: string;
  question: string;
  scope: Scope;
  open?: NoteRef;
  selection?: string;
  attachments: string[];
  model?: { name: string; local: boolean };
  state: "running" | "done" | "stopped" | "failed";
  error?: string;
  started: number;
  milliseconds: number;
  events: number;
  steps: { text: string; at: number }[];
  notices: string[];
  reasoning: string;
  text: string;
  sources: Source[];
  status?:
    | "grounded"
    | "check_citations"
    | "unverified"
    | "not_from_notes"
    | "no_match"
    | "sources_disagree";
  cautions: string[];
  usage?: Usage;
  /** The model's whole name. */
  choice?: string;
  deeper?: boolean;
  details?: Details;
  mode: Mode;
  review?: true;
  calls: Call[];
  steering: string[];
};
export type Source = Quoted & { n: number; cited: boolean };
export type NoteLink = { vault: string; vault_id?: string; path: string; title: string };
export type Filter = {
  kind: "tag" | "person" | "date" | "edited" | "property" | "type" | "link";
  label: string;
  applied: boolean;
};
export type Connection = { from: NoteLink; type: string; to: NoteLink };
export type Mention = {
  kind: "person" | "tag" | "date";
  text: string;
  value: string;
  vault_id?: string;
  path?: string;
};
export type Claim = {
  text: string;
  start: number;
  end: number;
  supported: boolean;
  reason?: string;
  support: (Quoted & { n: number })[];
};
export type Card = {
  subject: string;
  open?: number;
  total: number;
  only: string[];
  notes: (Span & { why: string[]; folder: string; when?: string })[];
};
export type Details = CompareDetails & {
  docs?: DocsDetail;
  summary?: SummaryDetails["summary"];
  summary_plan?: SummaryDetails["summary_plan"];
  topics?: SummaryDetails["topics"];
  disputes?: Dispute[];
  quote?: Quoted;
  sent?: SentDetail;
  rewritten?: string;
  context?: ContextSpent;
  filters?: Filter[];
  tally?: { read: number; total: number };
  connections?: Connection[];
  mentions?: Mention[];
  claims?: Claim[];
  card?: Card;
  scan?: NoteLink & { pages: number };
  limit?: Limit;
  agent?: { name: string; vault_id: string };
  suggested_tasks?: string[];
  queries?: { query: string; vault_id: string }[];
  web_offer?: { query: string; on: boolean };
};
export type TurnEvent =
  | { event: "status"; data: { text: string; at: number } }
  | { event: "notice" | "reasoning" | "text" | "steer"; data: { text: string } }
  | { event: "mode"; data: { mode: Mode } }
  | { event: "call"; data: Call }
  | { event: "sources"; data: { sources: Source[] } }
  | { event: "details"; data: Details }
  | { event: "rethink"; data: object }
  | { event: "end"; data: Turn };
export type AppEvent =
  | { event: "state"; data: State }
  | { event: "notes"; data: { vault: string } }
  | { event: "conversations"; data: object };

export type Keep =
  | { as: "note"; vault?: string; folder?: string; name?: string; remember?: boolean }
  | { as: "insert"; vault: string; path: string }
  | { as: "daily"; vault?: string };
export type KeepPlace = { vault: string; folder: string; name: string };
export type Kept = NoteRef & { change: string };
export type CheckState = "intact" | "moved" | "changed" | "missing" | "unverified";
export type CitationCheck = {
  n: number;
  path: string;
  state: CheckState;
  saved: string;
  now?: Span;
  diff?: { op: "same" | "removed" | "added"; text: string }[];
};
export type Checks = {
  question: string;
  asked: number;
  model?: string;
  scope: Scope;
  state: CheckState;
  problem?: string;
  citations: CitationCheck[];
};
export type Located = { state: CheckState; span?: Span };

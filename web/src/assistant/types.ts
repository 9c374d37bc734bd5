// The shapes of docs/api-assistant.md.

export type Mode = "notes" | "read" | "change";
export type Effect = "read" | "write" | "delete" | "memory" | "setting" | "network";
export type ToolSupport = { support: "native" | "none" | "unknown"; checked?: number };

export type DiffLine = { op: "same" | "removed" | "added" | "gap"; text: string; line?: number };
export type FilePreview = {
  action: "create" | "edit" | "move" | "delete" | "restore" | "make_folder" | "remove_folder";
  path: string;
  to?: string;
  diff?: DiffLine[];
};

type CardBase = { id: string; tool: string; summary: string };
export type ApprovalCard = CardBase & {
  kind: "approval";
  effect: Effect;
  vault: string;
  arguments: Record<string, unknown>;
  files: FilePreview[];
  grantable: boolean;
  form?: { kind: string };
  edition?: number;
  blocked?: string;
  /** Why it is asked, whatever was allowed before. */
  reason?: string;
};
export type ReviewCard = CardBase & {
  kind: "review";
  parts: { summary: string; vault: string; files: FilePreview[] }[];
};
export type QuestionCard = CardBase & { kind: "question"; options: string[] };
export type Card = ApprovalCard | ReviewCard | QuestionCard;
export type CardAnswer = {
  choice: "allow" | "allow_tool" | "allow_all" | "deny";
  text?: string;
  parts?: number[];
  edition?: number;
};

export type Call = {
  id: string;
  tool: string;
  arguments: string;
  state: "running" | "waiting" | "done" | "staged" | "denied" | "failed";
  effect?: Effect;
  summary?: string;
  result?: string;
  milliseconds?: number;
  at: number;
  card?: Card;
  files?: FilePreview[];
  changes?: { vault: string; id: string; summary: string }[];
};
export type Limit = { kind: "steps" | "calls" | "time" | "repeat"; text: string };

export type Task = {
  grants: { all_edits: boolean; tools: string[] };
  running?: string;
  queue: { id: string; question: string }[];
  paused: boolean;
};
export type Change = {
  id: string;
  author: string;
  task?: string;
  summary: string;
  at: number;
  paths: string[];
  undone: boolean;
};

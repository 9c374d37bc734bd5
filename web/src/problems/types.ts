// The forms of docs/problems.md.
import type { CheckState, Quoted } from "../api/types";

export type StatedFact = Quoted & { value: string };
export type Contradiction = {
  id: string;
  subject: string;
  about: string;
  fact: "duration" | "limit" | "amount" | "owner" | "date";
  here: StatedFact;
  there: StatedFact;
  marked: boolean;
  by_model: boolean;
};

export type Problems = {
  contradictions: Contradiction[];
  "broken-links": { path: string; target: string; count: number }[];
  "stale-citations": { path: string; n: number; source: string; state: CheckState }[];
  orphans: { path: string }[];
  dismissed: Contradiction[];
  unread: number;
  compares: boolean;
};
export type Kind = Exclude<keyof Problems, "unread" | "compares">;

/** Source `other` of the turn says `value` where source `n` says something else. */
export type Dispute = { n: number; other: number; value: string; date?: string };

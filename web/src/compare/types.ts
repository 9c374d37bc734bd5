// The shapes of docs/compare.md.
import type { Claim, Turn, Usage } from "../api/types";

export type ComparedAnswer = {
  choice: string;
  model?: { name: string; local: boolean };
  state: "waiting" | Turn["state"];
  text: string;
  reasoning: string;
  /** These two only while it runs. */
  step?: string;
  started?: number;
  milliseconds?: number;
  usage?: Usage & { dollars?: number };
  status?: Turn["status"];
  cautions?: string[];
  claims?: Claim[];
  cited?: number[];
  error?: string;
};
export type Piece = {
  of: number;
  text?: string;
  reasoning?: string;
  set?: Partial<ComparedAnswer>;
};
export type CompareDetails = {
  compared?: string[];
  answers?: ComparedAnswer[];
  chosen?: number;
  picked?: boolean;
  stand_by?: string;
  stalled?: number;
};
export type Candidate = { name: string; label: string; local: boolean };

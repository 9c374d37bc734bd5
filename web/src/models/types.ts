// The calls of docs/models.md.
import type { Model } from "../api/types";

export type Preferences = {
  effort?: string;
  prompt?: string;
  context?: number;
  input_price?: number;
  output_price?: number;
};

export type Pickable = Model & {
  label: string;
  source: string;
  place: string;
  pinned: boolean;
  efforts: string[];
  preferences: Preferences;
  context?: number;
  tools?: boolean;
  images?: boolean;
  reasons?: boolean;
  prices?: { input: number; output: number; listed: boolean };
  problem?: string;
};

export type Group = {
  label: string;
  /** Absent for the pinned and the recent ones. */
  local?: boolean;
  connection?: string;
  fetched?: number;
  problem?: string;
  models: Pickable[];
};
export type Catalogue = { groups: Group[] };

export type ContextPart =
  "system" | "tools" | "memory" | "history" | "notes" | "question" | "answer";
export type ContextSpent = Record<ContextPart | "size", number>;

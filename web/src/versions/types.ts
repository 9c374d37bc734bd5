// The calls of docs/versions.md.
import type { DiffLine } from "../assistant/types";

export type Version = {
  id: string;
  path: string;
  /** When it was replaced, in seconds since 1970. */
  until: number;
  by: string;
  deleted: boolean;
  /** Such as "changed by the assistant". */
  fate: string;
  size: number;
};

export type Versions = { versions: Version[]; days: number };
export type Comparison = { hash: string; diff: DiffLine[] };

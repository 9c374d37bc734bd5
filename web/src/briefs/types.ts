// See docs/briefings.md.
import type { Span } from "../api/types";
import type { DiffLine } from "../assistant/types";

export type BriefLine = {
  lead: string;
  text: string;
  aside: string;
  span?: Omit<Span, "vault">;
  details?: BriefLine[];
};

export type Briefing = {
  title: string;
  sections: { title: string; total: number; lines: BriefLine[] }[];
  nothing?: string;
  remarks: string[];
};

export type Chip = {
  kind: "folders" | "changed" | "due" | "disagrees" | "tasks" | "related";
  key: string;
  label: string;
  lines: BriefLine[];
  path?: string;
  diff?: DiffLine[];
};

export type Chips = { path: string; hash: string; chips: Chip[] };

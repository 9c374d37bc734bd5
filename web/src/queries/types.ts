// The calls of docs/queries.md.
import type { Span } from "../api/types";

export type Column = { name: string; kind: "text" | "number" | "date" | "file" };
export type Row = {
  cells: string[][];
  group?: string;
  task?: "open" | "doing" | "done" | "cancelled";
  span?: Span;
  /** Of a total: the query that lists what it counts. */
  members?: string;
};
export type Result = {
  query: string;
  source: string;
  matches: number;
  counted: string;
  total: number;
  remarks: string[];
  columns: Column[];
  rows: Row[];
};
export type Mistaken = { query: string; mistake: { reason: string; start: number; end: number } };
export type QueryPin = { query: string; title: string };

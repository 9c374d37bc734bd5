// The shapes of docs/api.md that only the views of documents use.

/** Pairs of a byte of the file and its place in the Markdown that stands for it. */
export type Translation = { markdown: string; places: [source: number, place: number][] };

export type CanvasCard = Translation & {
  kind: "text" | "file" | "link" | "group" | "edge";
  start: number;
  end: number;
  depth: number;
  part?: string;
  color?: string;
  from?: string;
  arrow?: string;
  to?: string;
};

/** The cells of a row are parted by tabs. */
export type Sheet = {
  above: { text: string; start: number; end: number }[];
  header?: string;
  columns: { width: number; numeric: boolean }[];
  rows: string[];
  starts: number[];
};

export type PageSize = { width: number; height: number };
export type Box = PageSize & { page: number; x: number; y: number };

// The replies of docs/graph.md.
export type Point = { x: number; y: number };
export type SceneNote = Point & {
  path: string;
  title: string;
  group?: number;
  date?: string;
  edited?: string;
};
export type Group = { label: string; notes: number; colour: number };
export type Period = { label: string; first: number; notes: number; x: number; width: number };
export type Lane = { group?: number; y: number; height: number };
export type Scene = {
  notes: SceneNote[];
  groups: Group[];
  links: [number, number][];
  likenesses: [number, number][];
  periods: Period[];
  lanes: Lane[];
  cut_short: boolean;
};
export type RelatedNote = { path: string; title: string; why: string; linked: boolean };

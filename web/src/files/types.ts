// The calls of docs/files.md.

export type Arrangement = {
  empty_folders: string[];
  pins: { path: string; folder: boolean }[];
  icons: Record<string, string>;
  /** By folder, the names that come first in it. */
  orders: Record<string, string[]>;
};
export type FilesChanged = { summary: string; created: string[]; change?: string };
export type DeletedFile = { path: string; author: string; at: number; name_is_taken: boolean };
export type Move = [from: string, to: string];

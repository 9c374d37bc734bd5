// What the user does to files and folders by hand.
import { signal } from "@preact/signals";
import { api } from "../api/client";
import type { NoteRef } from "../api/types";
import { notesChanged } from "../state/app";
import { unsavedDocuments } from "../state/documents";
import { closeTab, showNote, tabs } from "../state/tabs";
import { childrenOf, isOpen, setOpen, trees } from "../state/trees";
import { fileName, folderOf } from "../ui/format";
import { toast } from "../ui/Toast";
import { catchUp } from "./follow";
import { clearMarks, reveal } from "./marking";
import { liesIn, pathIn } from "./paths";
import type { FilesChanged } from "./types";

export type FileDialog = { vault: string } & (
  | { kind: "folder"; folder: string }
  | { kind: "move"; paths: string[] }
  | { kind: "icon"; folder: string }
  | { kind: "deleted" }
);
export const fileDialog = signal<FileDialog | null>(null);
export const openFileDialog = (which: FileDialog) => void (fileDialog.value = which);

const change = (vault: string, action: string, body: object) =>
  api.post<FilesChanged>(`/vaults/${vault}/files/${action}`, body);

/** Typed text goes first, so that its links are mended and the trash holds all of it. */
export async function saveTyped(vault: string, paths: string[]) {
  const typed = unsavedDocuments().filter(({ ref }) => ref.vault === vault);
  await Promise.all(typed.map((one) => one.save()));
  const stuck = typed.find(
    (one) => one.trouble.value && paths.some((path) => liesIn(one.ref.path, path)),
  );
  if (stuck) throw new Error(`${stuck.ref.path} has text that is not saved. Settle that first.`);
}

// A summary is worded for a card, which comes before the change.
const PAST: Record<string, string> = { Rename: "Renamed", Move: "Moved", Restore: "Restored" };
const inThePast = (summary: string) =>
  summary.replace(/^\w+/, (verb) => PAST[verb] ?? verb).replace(", and update ", ", and updated ");

export function offerUndo(
  vault: string,
  { summary, change }: FilesChanged,
  afterwards?: () => void,
) {
  if (!change) return;
  const run = async () => {
    await saveTyped(vault, []);
    await api.post(`/vaults/${vault}/changes/${change}/undo`);
    notesChanged(vault);
    afterwards?.();
  };
  toast(inThePast(summary), { label: "Undo", run });
}

async function move(vault: string, moves: { from: string; to: string }[]) {
  await saveTyped(
    vault,
    moves.map(({ from }) => from),
  );
  const done = await change(vault, "move", { moves });
  await catchUp(vault);
  for (const { from, to } of moves) if (isOpen(vault, from)) setOpen(vault, [to], true);
  if (moves[0]) reveal({ vault, path: moves[0].to });
  offerUndo(vault, done);
}

export const rename = ({ vault, path }: NoteRef, name: string) =>
  move(vault, [{ from: path, to: pathIn(folderOf(path), name) }]);

export const moveInto = (vault: string, paths: string[], folder: string) =>
  move(
    vault,
    paths.map((from) => ({ from, to: pathIn(folder, fileName(from)) })),
  );

export const canMoveInto = (paths: string[], folder: string) =>
  paths.every((path) => !liesIn(folder, path)) && paths.some((path) => folderOf(path) !== folder);

export async function remove(vault: string, paths: string[]) {
  await saveTyped(vault, paths);
  const done = await change(vault, "delete", { paths });
  const open = tabs.value.filter(
    ({ note }) => note.vault === vault && paths.some((path) => liesIn(note.path, path)),
  );
  for (const tab of open) await closeTab(tab, { focus: false });
  clearMarks();
  offerUndo(vault, done, () => open.forEach(({ note }) => showNote(note, { newTab: true })));
}

export async function restore(vault: string, paths: string[]) {
  await change(vault, "restore", { paths });
  if (paths[0]) reveal({ vault, path: paths[0] });
}

export async function duplicate({ vault, path }: NoteRef) {
  await saveTyped(vault, [path]);
  const [copy] = (await change(vault, "duplicate", { path })).created;
  if (copy) showNote({ vault, path: copy }, { newTab: true });
}

export async function createFolder(vault: string, path: string) {
  await change(vault, "folder", { path });
  reveal({ vault, path });
}

export const isPinned = ({ vault, path }: NoteRef) =>
  Boolean(trees.value[vault]?.arrangement.pins.some((pin) => pin.path === path));
export const setPinned = ({ vault, path }: NoteRef, pinned: boolean) =>
  change(vault, "pin", { path, pinned });
export const setIcon = (vault: string, path: string, icon: string) =>
  change(vault, "icon", { path, icon });
export const setOrder = (vault: string, path: string, paths: string[]) =>
  change(vault, "order", { path, names: paths.map(fileName) });

/** Puts `paths` just before or after another of the same folder. */
export function placeBeside(vault: string, paths: string[], other: string, after: boolean) {
  const all = childrenOf(vault, folderOf(other));
  const placed = new Set(paths);
  const rest = all.filter((path) => !placed.has(path));
  const at = rest.indexOf(other) + Number(after);
  const order = rest.toSpliced(at, 0, ...all.filter((path) => placed.has(path)));
  return setOrder(vault, folderOf(other), order);
}

export async function nudge({ vault, path }: NoteRef, step: 1 | -1) {
  const all = childrenOf(vault, folderOf(path));
  const neighbour = all[all.indexOf(path) + step];
  if (neighbour) await placeBeside(vault, [path], neighbour, step > 0);
}

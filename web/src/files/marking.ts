// The rows that are selected in the tree, and the one whose name is being typed.
import { computed, effect, signal } from "@preact/signals";
import type { NoteRef } from "../api/types";
import { keyOf } from "../state/documents";
import { focusSidebar } from "../state/panes";
import { rows, trees, unfoldTo, type Row } from "../state/trees";
import { liesIn } from "./paths";
import { selectedNotes } from "./selected";

export const marked = signal<NoteRef[]>([]);
export const markedKeys = computed(() => new Set(marked.value.map(keyOf)));
export const clearMarks = () => void (marked.peek().length && (marked.value = []));

const canMark = (row: Row) => row.kind !== "vault";

/** A selection starts with the row that was `current`, as in a file manager. */
export function toggleMark(row: Row, current?: Row) {
  const others = marked.value.filter((one) => keyOf(one) !== keyOf(row));
  if (others.length < marked.value.length) marked.value = others;
  else if (others.length || !current || current === row)
    marked.value = [...others, ...[row].filter(canMark)];
  else marked.value = [current, row].filter(canMark);
}

export function markRange(from: number, to: number) {
  marked.value = rows.value.slice(Math.min(from, to), Math.max(from, to) + 1).filter(canMark);
}

/** What an action on this row is meant for: the selection, if the row is in it. */
export function meantBy({ vault, path }: NoteRef): string[] {
  if (!markedKeys.value.has(keyOf({ vault, path }))) return [path];
  return marked.value.filter((one) => one.vault === vault).map((one) => one.path);
}

export function notesIn(vault: string, paths: string[]): NoteRef[] {
  const wanted = new Set(paths);
  const folders = paths.filter((path) => trees.value[vault]?.folders.has(path));
  return (trees.value[vault]?.notes ?? [])
    .filter((path) => wanted.has(path) || folders.some((folder) => liesIn(path, folder)))
    .map((path) => ({ vault, path }));
}

export function shareMarks() {
  effect(() => {
    const byVault = Map.groupBy(marked.value, (one) => one.vault);
    const notes = [...byVault].flatMap(([vault, refs]) =>
      notesIn(
        vault,
        refs.map((one) => one.path),
      ),
    );
    if (notes.length || selectedNotes.peek().length) selectedNotes.value = notes;
  });
}

/** The row that the tree's cursor should go to, as soon as it is there. */
export const revealed = signal<NoteRef | null>(null);
export const renaming = signal<NoteRef | null>(null);

export function reveal({ vault, path }: NoteRef) {
  unfoldTo({ vault, path });
  revealed.value = { vault, path };
}

export function startRenaming(place: NoteRef) {
  focusSidebar("files");
  reveal(place);
  renaming.value = place;
}

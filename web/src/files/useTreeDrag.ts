// Dragging rows of the tree: into a folder, or between the rows of their own.
import { useRef, useState } from "preact/hooks";
import { dragNote } from "../shell/noteMenu";
import { keyOf } from "../state/documents";
import { setOpen, type Row } from "../state/trees";
import { folderOf } from "../ui/format";
import { attempt } from "../ui/Toast";
import { canMoveInto, moveInto, placeBeside } from "./actions";
import { meantBy } from "./marking";

const ROWS_DRAG_TYPE = "application/x-ibid-rows";
const UNFOLD_AFTER_MS = 700;

export type DropSide = "into" | "before" | "after";
type Dragged = { vault: string; paths: string[] };
type Drop = { vault: string; path: string; side: DropSide };

/** `height` runs from 0 at the row's top to 1 at its bottom. */
function dropAt({ vault, paths }: Dragged, row: Row, height: number): Drop | null {
  if (row.vault !== vault || paths.includes(row.path)) return null;
  const parent = folderOf(row.path);
  if (row.kind !== "vault" && paths.every((path) => folderOf(path) === parent)) {
    const edge = row.kind === "note" ? 0.5 : 0.25;
    if (height < edge) return { vault, path: row.path, side: "before" };
    if (height >= 1 - edge && !row.open) return { vault, path: row.path, side: "after" };
  }
  const folder = row.kind === "note" ? parent : row.path;
  return canMoveInto(paths, folder) ? { vault, path: folder, side: "into" } : null;
}

/** `rowOf` gives the row under an event, and `rest` stands for the room below the last. */
export function useTreeDrag(rowOf: (event: Event) => Row | undefined, rest?: Row) {
  const dragged = useRef<Dragged | null>(null);
  const hovered = useRef({ key: "", since: 0 });
  const [drop, setDrop] = useState<Drop | null>(null);

  function dropOf(event: DragEvent) {
    const row = rowOf(event) ?? rest;
    if (!dragged.current || !row) return null;
    const box = (event.target as Element).closest("[data-index]")?.getBoundingClientRect();
    return dropAt(dragged.current, row, box ? (event.clientY - box.top) / box.height : 0.5);
  }

  function onDragOver(event: DragEvent) {
    const now = dropOf(event);
    const key = now ? `${now.side} ${keyOf(now)}` : "";
    if (now) event.preventDefault();
    if (key !== hovered.current.key) {
      hovered.current = { key, since: event.timeStamp };
      setDrop(now);
    } else if (now?.side === "into" && event.timeStamp - hovered.current.since > UNFOLD_AFTER_MS) {
      setOpen(now.vault, [now.path], true);
    }
  }

  function clear() {
    hovered.current.key = "";
    setDrop(null);
  }

  function onDragEnd() {
    dragged.current = null;
    clear();
  }

  const handlers = {
    onDragStart(event: DragEvent) {
      const row = rowOf(event);
      if (!row || event.target instanceof HTMLInputElement) return;
      dragged.current = { vault: row.vault, paths: meantBy(row) };
      event.dataTransfer?.setData(ROWS_DRAG_TYPE, row.path);
      if (row.kind === "note") dragNote(event, row);
    },
    onDragEnter: onDragOver,
    onDragOver,
    onDragLeave(event: DragEvent) {
      if (!(event.currentTarget as Node).contains(event.relatedTarget as Node | null)) clear();
    },
    onDragEnd,
    onDrop(event: DragEvent) {
      const now = dropOf(event);
      const paths = dragged.current?.paths ?? [];
      onDragEnd();
      if (!now) return;
      event.preventDefault();
      const { vault, path, side } = now;
      void attempt<unknown>(() =>
        side === "into"
          ? moveInto(vault, paths, path)
          : placeBeside(vault, paths, path, side === "after"),
      );
    },
  };
  const sideOf = (row: Row) => (drop && keyOf(drop) === keyOf(row) ? drop.side : undefined);
  return { handlers, sideOf };
}

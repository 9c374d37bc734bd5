// The entries of the tree's menus that change files.
import {
  ArrowDownAZ,
  CopyPlus,
  FolderInput,
  FolderPlus,
  MessageSquarePlus,
  Pin,
  PinOff,
  Smile,
  TextCursorInput,
  Trash2,
  Undo2,
} from "lucide-preact";
import type { NoteRef } from "../api/types";
import { localOnlyItem } from "../privacy/localOnly";
import { requestChat } from "../state/dock";
import { trees, type Row } from "../state/trees";
import { count } from "../ui/format";
import type { MenuEntry, MenuItem } from "../ui/Menu";
import { duplicate, isPinned, openFileDialog, remove, setOrder, setPinned } from "./actions";
import { notesIn, startRenaming } from "./marking";

export const newFolderIn = (vault: string, folder: string): MenuItem => ({
  label: "New folder here",
  icon: FolderPlus,
  run: () => openFileDialog({ kind: "folder", vault, folder }),
});

export const recentlyDeleted = (vault: string): MenuItem => ({
  label: "Recently deleted",
  icon: Undo2,
  run: () => openFileDialog({ kind: "deleted", vault }),
});

export const sortByName = ({ vault, path }: NoteRef): MenuEntry =>
  Object.hasOwn(trees.value[vault]?.arrangement.orders ?? {}, path) && {
    label: "Sort by name",
    icon: ArrowDownAZ,
    run: () => setOrder(vault, path, []),
  };

const pinItem = (place: NoteRef): MenuItem =>
  isPinned(place)
    ? { label: "Unpin", icon: PinOff, run: () => setPinned(place, false) }
    : { label: "Pin", icon: Pin, run: () => setPinned(place, true) };

const moveItem = (vault: string, paths: string[]): MenuItem => ({
  label: "Move to…",
  icon: FolderInput,
  run: () => openFileDialog({ kind: "move", vault, paths }),
});

const deleteItem = (vault: string, paths: string[]): MenuItem => ({
  label: paths.length > 1 ? `Delete ${count(paths.length, "item")}` : "Delete",
  icon: Trash2,
  hint: "Del",
  danger: true,
  run: () => remove(vault, paths),
});

export function fileItems(row: Row): MenuEntry[] {
  const { vault, path, kind } = row;
  const chooseIcon = () => openFileDialog({ kind: "icon", vault, folder: path });
  const canCopy = kind === "note" && !/\.(pdf|docx)$/i.test(path);
  return [
    pinItem(row),
    kind === "folder" && { label: "Choose an icon…", icon: Smile, run: chooseIcon },
    kind === "folder" && sortByName(row),
    kind === "folder" && localOnlyItem(row),
    { label: "Rename", icon: TextCursorInput, hint: "F2", run: () => startRenaming(row) },
    moveItem(vault, [path]),
    canCopy && { label: "Duplicate", icon: CopyPlus, run: () => duplicate(row) },
    deleteItem(vault, [path]),
  ];
}

export function selectionItems(vault: string, paths: string[]): MenuEntry[] {
  const notes = notesIn(vault, paths);
  return [
    notes.length > 0 && {
      label: `Add ${count(notes.length, "note")} to the chat`,
      icon: MessageSquarePlus,
      run: () => requestChat({ kind: "notes", notes }),
    },
    moveItem(vault, paths),
    deleteItem(vault, paths),
  ];
}

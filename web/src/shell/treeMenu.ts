import {
  Copy,
  FileWarning,
  FolderCog,
  FolderSync,
  MessageSquare,
  Pause,
  Pencil,
  Play,
  Plus,
  Search,
  SquarePen,
} from "lucide-preact";
import {
  fileItems,
  newFolderIn,
  recentlyDeleted,
  selectionItems,
  sortByName,
} from "../files/fileMenu";
import { meantBy } from "../files/marking";
import { setPaused } from "../state/actions";
import { vaultById } from "../state/app";
import { openSettings } from "../state/bridge";
import { requestChat } from "../state/dock";
import { chooseFolder, focusSidebar, openDialog, searchPlace } from "../state/panes";
import { showNote } from "../state/tabs";
import { trees, type Row } from "../state/trees";
import { summariseFolder } from "../summaries/menu";
import { count, folderOf } from "../ui/format";
import type { MenuEntry } from "../ui/Menu";
import { copyText } from "../ui/Toast";
import { noteItems } from "./noteMenu";

function newNoteIn(vault: string, folder: string): MenuEntry {
  const run = () => openDialog({ kind: "new-note", vault, folder });
  return { label: "New note here", icon: SquarePen, run };
}

function folderItems({ vault, path }: Row): MenuEntry[] {
  const place = { vault, folder: path || undefined };
  const search = () => {
    searchPlace.value = place;
    focusSidebar("search");
  };
  return [
    {
      label: "Ask about this folder",
      icon: MessageSquare,
      run: () => requestChat({ kind: "folder", ...place }),
    },
    summariseFolder({ vault, path }),
    { label: "Search in this folder", icon: Search, run: search },
    newNoteIn(vault, path),
    newFolderIn(vault, path),
  ];
}

function vaultItems(row: Row): MenuEntry[] {
  const vault = vaultById(row.vault);
  if (!vault) return [];
  const manage = { label: "Manage folders…", icon: FolderCog, run: () => openSettings("folders") };
  if (!vault.present) {
    return [{ label: "Reconnect…", icon: FolderSync, run: () => chooseFolder(vault) }, manage];
  }
  const skipped = trees.value[vault.id]?.skipped.length ?? 0;
  return [
    ...folderItems(row),
    sortByName(row),
    recentlyDeleted(vault.id),
    "separator",
    {
      label: vault.paused ? "Resume indexing" : "Pause indexing",
      icon: vault.paused ? Play : Pause,
      run: () => setPaused(vault, !vault.paused),
    },
    skipped > 0 && {
      label: count(skipped, "skipped file"),
      icon: FileWarning,
      run: () => openDialog({ kind: "skipped", vault: vault.id }),
    },
    manage,
  ];
}

export function treeMenu(row: Row): MenuEntry[] {
  if (row.kind === "vault") return vaultItems(row);
  const paths = meantBy(row);
  if (paths.length > 1) return selectionItems(row.vault, paths);
  if (row.kind === "folder") {
    return [
      ...folderItems(row),
      { label: "Copy path", icon: Copy, run: () => copyText(row.path) },
      "separator",
      ...fileItems(row),
    ];
  }
  return [
    { label: "Open in a new tab", icon: Plus, run: () => showNote(row, { newTab: true }) },
    { label: "Edit", icon: Pencil, run: () => showNote(row, { editing: true, focus: true }) },
    newNoteIn(row.vault, folderOf(row.path)),
    "separator",
    ...noteItems(row),
    "separator",
    ...fileItems(row),
  ];
}

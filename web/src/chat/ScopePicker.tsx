import { ChevronDown, Files, FileText, Folder, Library } from "lucide-preact";
import { useState } from "preact/hooks";
import { vaultById, vaults } from "../state/app";
import { activeNote } from "../state/bridge";
import { Dialog } from "../ui/Dialog";
import { count, fileName, noteName } from "../ui/format";
import { MenuButton, type MenuEntry } from "../ui/Menu";
import { useChoice } from "../ui/useChoice";
import { changeScope } from "./conversation";
import { scope } from "./draft";

import { useFolders } from "./useFolders";

/** What the next question is about, in a word or two. */
export function describeScope() {
  const { kind, folder, notes, vaults: ids } = scope.value;
  const open = activeNote.value;
  if (kind === "file") return { icon: FileText, name: open ? noteName(open.path) : "No open note" };
  if (notes.length) return { icon: Files, name: count(notes.length, "chosen note") };
  if (folder) return { icon: Folder, name: fileName(folder) };
  return {
    icon: Library,
    name: ids.length > 1 ? count(ids.length, "vault") : (vaultById(ids[0])?.name ?? "No vault"),
  };
}

function FolderDialog({ vault, onClose }: { vault: string; onClose: () => void }) {
  const [query, setQuery] = useState("");
  const { folders, stale } = useFolders(vault, query);
  const choose = (folder: string) => {
    changeScope({ kind: "vault", vaults: [vault], folder, notes: [] });
    onClose();
  };
  const choice = useChoice({ items: folders, query, stale, choose });
  return (
    <Dialog title={`Ask about a folder of ${vaultById(vault)?.name}`} onClose={onClose}>
      <input
        {...choice.input}
        class="input"
        autofocus
        aria-label="Find a folder"
        placeholder="Find a folder"
        value={query}
        onInput={(event) => setQuery(event.currentTarget.value)}
      />
      {!folders.length && !stale && <p class="muted">No folder matches.</p>}
      <ul {...choice.list} class="chat-options" aria-label="Folders">
        {folders.map((folder, i) => (
          <li {...choice.option(i)}>
            <Folder size={14} class="muted" aria-hidden />
            <span class="truncate">{folder}</span>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}

export function ScopePicker() {
  const [choosingIn, setChoosingIn] = useState<string>();
  const { kind, folder, notes, vaults: chosen } = scope.value;
  const several = vaults.value.length > 1;
  const toggle = (id: string) => {
    const others = chosen.filter((other) => other !== id);
    const now = others.length && chosen.includes(id) ? others : [...others, id];
    changeScope({ vaults: now, folder: undefined });
  };
  const items = (): MenuEntry[] => [
    {
      label: several ? "Whole vaults" : "The whole vault",
      icon: Library,
      checked: kind === "vault" && !folder && !notes.length,
      run: () => changeScope({ kind: "vault", folder: undefined, notes: [] }),
    },
    {
      label: "This file",
      icon: FileText,
      hint: "follows the open tab",
      checked: kind === "file",
      run: () => changeScope({ kind: "file" }),
    },
    ...chosen.map((id) => ({
      label: several ? `A folder of ${vaultById(id)?.name}…` : "A folder…",
      icon: Folder,
      hint: folder && fileName(folder),
      checked: kind === "vault" && Boolean(folder),
      run: () => setChoosingIn(id),
    })),
    several && "separator",
    ...(several ? vaults.value : []).map(({ id, name }) => ({
      label: name,
      checked: chosen.includes(id),
      run: () => toggle(id),
    })),
  ];
  const { icon, name } = describeScope();
  return (
    <>
      <MenuButton small class="chat-picker" icon={icon} label="What to ask about" items={items}>
        <span class="visually-hidden">Ask about: </span>
        <span class="truncate">{name}</span>
        <ChevronDown size={12} aria-hidden />
      </MenuButton>
      {choosingIn && <FolderDialog vault={choosingIn} onClose={() => setChoosingIn(undefined)} />}
    </>
  );
}

import { FilePlus, FileText, MessageSquare, Search } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { NamedNote, NoteRef } from "../api/types";
import { available, commands, keysOf } from "../shell/commands";
import { shortcutText } from "../shell/shortcuts";
import { currentVault, vaultById } from "../state/app";
import { requestChat } from "../state/dock";
import { createNote, keyOf } from "../state/documents";
import { closeDialog, focusSidebar, searchQuery } from "../state/panes";
import { activeTab, showNote, tabs } from "../state/tabs";
import type { Icon } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { noteName } from "../ui/format";
import { useFetched } from "../ui/hooks";
import { Failure } from "../ui/Notice";
import { attempt } from "../ui/Toast";
import { useChoice } from "../ui/useChoice";
import { placeOf } from "./SpanSummary";
import "./palette.css";

const MOST_NOTES = 20;

type Entry = {
  label: string;
  icon?: Icon;
  detail?: string;
  keys?: string;
  run: (aside: boolean) => unknown;
};

function commandEntries(query: string): Entry[] {
  const words = query.toLowerCase().split(/\s+/);
  return Object.values(commands)
    .filter((command) => command !== commands.palette && available(command))
    .filter(({ label }) => words.every((word) => label.toLowerCase().includes(word)))
    .map((command) => ({ label: command.label, keys: keysOf(command), run: () => command.run() }));
}

function askEntry(question: string): Entry {
  const run = () => requestChat({ kind: "ask", question });
  return { label: `Ask “${question}”`, icon: MessageSquare, run };
}

function otherEntries(query: string, found: NoteRef[]): Entry[] {
  const vault = currentVault.value?.id;
  const search = () => {
    searchQuery.value = query;
    focusSidebar("search");
  };
  const entries = [{ label: `Search for “${query}”`, icon: Search, run: search }, askEntry(query)];
  if (!vault || found.some(({ path }) => noteName(path).toLowerCase() === query.toLowerCase())) {
    return entries;
  }
  const create = async () => {
    const note = await createNote({ vault, path: `${query.replace(/\.md$/i, "")}.md` }, "");
    showNote(note, { newTab: true, editing: true, focus: true });
  };
  return [...entries, { label: `Create the note “${query}”`, icon: FilePlus, run: create }];
}

/** The other tabs and where they have been, ahead of `rest`. */
function withRecent(rest: NamedNote[]): NamedNote[] {
  const recent = [
    ...tabs.value.map((tab) => tab.note),
    ...tabs.value.flatMap((tab) => tab.back.toReversed()),
  ]
    .filter((note) => vaultById(note.vault))
    .map((note) => ({ ...note, title: noteName(note.path) }));
  const unique = new Map([...recent, ...rest].map((note) => [keyOf(note), note]));
  if (activeTab.value) unique.delete(keyOf(activeTab.value.note));
  return [...unique.values()].slice(0, MOST_NOTES);
}

/** Finds a note by name. After `>` it finds a command, and after `?` it asks the chat. */
export function Palette({ start, newTab }: { start: string; newTab?: boolean }) {
  const [text, setText] = useState(start);
  const mode = /^[>?]/.exec(text)?.[0];
  const query = text.slice(mode ? 1 : 0).trim();
  const names = useFetched(
    async () =>
      mode
        ? []
        : (await api.get<{ notes: NamedNote[] }>("/names", { q: query, limit: MOST_NOTES })).notes,
    [mode ?? query],
  );

  function entries(): Entry[] {
    if (mode === ">") return commandEntries(query);
    if (mode === "?") return query ? [askEntry(query)] : [];
    const found = names.data ?? [];
    const notes = (query ? found : withRecent(found)).map((note) => ({
      label: note.title,
      icon: FileText,
      detail: placeOf(note.vault, note.path, note.title),
      run: (aside: boolean) => showNote(note, { newTab: aside || newTab, focus: true }),
    }));
    return query ? [...notes, ...otherEntries(query, found)] : notes;
  }

  const items = entries();
  const choice = useChoice({
    items,
    query: text,
    stale: !mode && names.stale,
    choose(entry, aside) {
      closeDialog();
      // Once the dialog has gone and given the focus back, so that the entry can move it.
      setTimeout(() => void attempt(() => entry.run(aside)));
    },
  });
  const title = mode === ">" ? "Commands" : "Open a note";
  const nothing =
    mode === "?" ? "Type a question for your notes." : mode ? "No such command." : "No notes yet.";
  return (
    <Dialog bare title={title} class="palette" onClose={closeDialog}>
      <input
        {...choice.input}
        autofocus
        aria-label={title}
        placeholder="Open a note by name…"
        value={text}
        onFocus={({ currentTarget: input }) => input.setSelectionRange(text.length, text.length)}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      <Failure error={names.error} />
      <div {...choice.list} class="options" aria-label="Matches">
        {items.map((entry, index) => (
          <div {...choice.option(index)} class="option row">
            {entry.icon && <entry.icon size={15} class="muted" aria-hidden />}
            <span class="truncate option-label">{entry.label}</span>
            <span class="truncate grow muted">{entry.detail}</span>
            {entry.keys && <kbd>{entry.keys}</kbd>}
          </div>
        ))}
      </div>
      {!items.length && !names.stale && <p class="palette-empty muted">{nothing}</p>}
      <div class="palette-hints muted">
        <span>
          <kbd>?</kbd> ask
        </span>
        <span>
          <kbd>&gt;</kbd> commands
        </span>
        {!mode && (
          <span>
            <kbd>{shortcutText("Mod+Enter")}</kbd> new tab
          </span>
        )}
      </div>
    </Dialog>
  );
}

// The list that opens on `/`, `/help`, `@` and `[[` in the message box.
import { MessageSquareText } from "lucide-preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { api } from "../api/client";
import type { NamedNote, Starters } from "../api/types";
import { helpQuery, matchingHelp } from "../help/suggestions";
import { useFetched } from "../ui/hooks";
import type { Icon } from "../ui/Button";
import { fileIcon } from "../ui/fileIcon";
import { folderOf } from "../ui/format";
import { commands, hasLead } from "./commands";
import { addNotes } from "./conversation";
import { draft, scope } from "./draft";
import { rowAfter } from "../ui/keys";

const MOST_NOTES = 8;
export const LIST_ID = "chat-suggestions";

type Suggestion = { label: string; hint: string; icon: Icon; run: () => unknown };
/** What was typed to open the list, from `start` to the caret. */
type Trigger = { kind: "command" | "note" | "help"; start: number; query: string };

function triggerIn(beforeCaret: string): Trigger | undefined {
  const topic = helpQuery(beforeCaret);
  if (topic !== undefined) return { kind: "help", start: 0, query: topic };
  if (/^\/help\s/i.test(beforeCaret)) return undefined;
  const command = /^\/([^\n/]*)$/.exec(beforeCaret);
  if (command && !hasLead(beforeCaret))
    return { kind: "command", start: 0, query: command[1] ?? "" };
  // In a task, @ names a person.
  if (beforeCaret.startsWith("/todo ")) return undefined;
  const note = /(?<![\w.@])@([^\s@]*)$|\[\[([^\n[\]]*)$/.exec(beforeCaret);
  return note ? { kind: "note", start: note.index, query: note[1] ?? note[2] ?? "" } : undefined;
}

async function vaultPrompts() {
  const asked = scope.value.vaults.map((vault) => api.get<Starters>(`/vaults/${vault}/starters`));
  return (await Promise.allSettled(asked)).flatMap((one) =>
    one.status === "fulfilled" ? one.value.prompts : [],
  );
}

function matchingCommands(query: string, prompts: Starters["prompts"]): Suggestion[] {
  const all = [
    ...commands().map(({ name, label, ...rest }) => ({ label: `/${name}`, hint: label, ...rest })),
    ...prompts.map(({ name, text }) => ({
      label: `/${name}`,
      hint: text,
      icon: MessageSquareText,
      run: () => (draft.value = text.trim() + draft.value),
    })),
  ];
  const wanted = query.trim().toLowerCase();
  const place = ({ label }: Suggestion) => label.toLowerCase().indexOf(wanted);
  return all.filter((one) => place(one) >= 0).sort((a, b) => place(a) - place(b));
}

async function matchingNotes(q: string): Promise<Suggestion[]> {
  const query = { q, vault: scope.value.vaults, limit: MOST_NOTES };
  const { notes } = await api.get<{ notes: NamedNote[] }>("/names", query);
  return notes.map((note) => ({
    label: note.title,
    hint: folderOf(note.path),
    icon: fileIcon(note.path),
    run: () => addNotes([note]),
  }));
}

/** `replace` takes what was typed out of the box; `send` is what Enter does without a match. */
export function useSuggestions(
  beforeCaret: string,
  replace: (start: number, run: () => unknown) => void,
  send: () => void,
) {
  const [dismissed, setDismissed] = useState<number>();
  const [row, setRow] = useState(0);
  const typed = triggerIn(beforeCaret);
  const trigger = typed?.start === dismissed ? undefined : typed;
  const prompts = useMemo(
    () => (trigger?.kind === "command" ? vaultPrompts() : undefined),
    [trigger?.kind],
  );
  const lookup = useMemo(async () => {
    if (!trigger) return [];
    if (trigger.kind === "help") return matchingHelp(trigger.query).catch(() => []);
    return prompts
      ? matchingCommands(trigger.query, await prompts)
      : matchingNotes(trigger.query).catch(() => []);
  }, [trigger?.kind, trigger?.query]);
  const loaded = useFetched(() => lookup, [trigger?.kind, trigger?.query]).data;
  const items = (trigger && loaded) ?? [];
  useLayoutEffect(() => setRow(0), [lookup]);
  useLayoutEffect(() => void (!typed && setDismissed(undefined)), [!typed]);

  const pick = (item: Suggestion) => trigger && replace(trigger.start, item.run);
  /** Whether the list took the key. */
  const onKey = ({ key, shiftKey }: KeyboardEvent): boolean => {
    if (!trigger || shiftKey) return false;
    if (key === "Enter" || (key === "Tab" && items.length)) {
      // Waits for the matches of what is typed now, so that a quick typist gets the right one.
      void lookup.then((found) => (found[row] ? pick(found[row]) : key === "Enter" && send()));
      return true;
    }
    if (!items.length) return false;
    const next = rowAfter(key, row, items.length);
    if (next !== undefined) setRow(next);
    if (key === "Escape") setDismissed(trigger.start);
    return next !== undefined || key === "Escape";
  };
  return { items, row, setRow, pick, onKey };
}

export function SuggestionList({ items, row, setRow, pick }: ReturnType<typeof useSuggestions>) {
  useLayoutEffect(
    () => void document.getElementById(`${LIST_ID}-${row}`)?.scrollIntoView({ block: "nearest" }),
    [row],
  );
  return (
    <ul
      id={LIST_ID}
      class="chat-options chat-suggestions"
      role="listbox"
      tabIndex={0}
      aria-label="Suggestions"
      onMouseDown={(event) => event.preventDefault()}
    >
      {items.map((item, i) => (
        <li
          id={`${LIST_ID}-${i}`}
          role="option"
          aria-selected={i === row}
          onPointerMove={() => setRow(i)}
          onClick={() => pick(item)}
        >
          <item.icon size={14} class="muted" aria-hidden />
          <span class="truncate chat-suggested">{item.label}</span>
          <span class="truncate muted grow">{item.hint}</span>
        </li>
      ))}
    </ul>
  );
}

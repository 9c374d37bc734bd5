// The answer to a request for a note.
import { Link, ListFilter, ScrollText } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Card, Turn } from "../api/types";
import { activeNote, openNote } from "../state/bridge";
import { chatCoversNote } from "../state/dock";
import { Button, IconButton } from "../ui/Button";
import { dayText } from "../ui/dates";
import { count, linkTo } from "../ui/format";
import { focusByArrows, isComposing, wantsNewTab } from "../ui/keys";
import { attempt, copyText } from "../ui/Toast";
import { aiOn, ask, justAsked } from "./ask";
import { wantedTurn } from "./conversation";
import { draft, focusComposer, messageBox, sameNote } from "./draft";
import { locate, openSource } from "./openSource";

type Row = Card["notes"][number];

const ROW = ".chat-found";

/** What was asked for is the note, so it opens even if its passage has changed or gone. */
async function openRow({ sources }: Turn, row: number, newTab = false) {
  const source = sources[row];
  if (!source) return;
  const { vault_id: vault } = source;
  if (!vault) return openSource(source);
  const { span } = await locate(vault, source);
  await openNote({ vault, path: span?.path ?? source.path }, { span, newTab });
}

function isShown({ vault_id: vault = "", path }: Row) {
  return activeNote.value && sameNote(activeNote.value, { vault, path }) && !chatCoversNote();
}

/** The value that most rows share, if keeping to it would leave some out. */
function commonest(values: (string | undefined)[]): string | undefined {
  const times = (value?: string) => values.filter((other) => other === value).length;
  const [best] = values.filter(Boolean).sort((a, b) => times(b) - times(a));
  return times(best) < values.length ? best : undefined;
}

function FollowUps({ notes }: { notes: Row[] }) {
  const year = commonest(notes.map(({ when }) => when?.slice(0, 4)));
  const folder = commonest(notes.map((row) => row.folder));
  const offers = [
    { icon: ScrollText, question: notes.length > 1 ? "Summarise these" : "Summarise" },
    { icon: ListFilter, question: year && `Only ${year}` },
    { icon: ListFilter, question: folder && `Only in ${folder}` },
  ];
  const send = (question: string) => {
    focusComposer();
    void ask(question);
  };
  return (
    <div class="chat-shortcuts" role="group" aria-label="Follow up">
      {offers.map(
        ({ icon, question }) =>
          question && (
            <Button small icon={icon} onClick={() => send(question)}>
              <span class="truncate">{question}</span>
            </Button>
          ),
      )}
    </div>
  );
}

function Found({ row, n, open }: { row: Row; n: number; open: (newTab: boolean) => void }) {
  const { title, when, folder, plain, page, why, path, vault_id: vault = "" } = row;
  const current = activeNote.value !== null && sameNote(activeNote.value, { vault, path });
  return (
    <li>
      <button
        class="chat-found"
        aria-keyshortcuts={String(n)}
        aria-current={current}
        onClick={(event) => open(wantsNewTab(event))}
        onKeyDown={(event) => {
          // The browser makes no click of Enter with Ctrl or Cmd.
          if (event.key !== "Enter" || !wantsNewTab(event)) return;
          event.preventDefault();
          open(true);
        }}
      >
        <kbd>{n}</kbd>
        <span class="span-head">
          <span class="truncate grow span-title" dir="auto">
            {title}
          </span>
          {when && <time class="muted">{dayText(when)}</time>}
        </span>
        <span class="span-text" dir="auto">
          {plain}
        </span>
        <span class="chat-why muted">
          {[folder, page && `p. ${page}`, ...why].filter(Boolean).join(" · ")}
        </span>
      </button>
      <IconButton
        small
        icon={Link}
        label={`Copy a link to ${title}`}
        data-tip="Copy link"
        onClick={() => void copyText(linkTo(path))}
      />
    </li>
  );
}

export function NoteCard({ turn, card, latest }: { turn: Turn; card: Card; latest: boolean }) {
  const { notes, total, subject, only, open: best } = card;
  const list = useRef<HTMLOListElement>(null);
  const rowAt = (index: number) => list.current?.querySelectorAll<HTMLElement>(ROW)[index];
  const open = (row: number, newTab = false) => void attempt(() => openRow(turn, row, newTab));

  const arrived = justAsked.value === turn.id;
  useLayoutEffect(() => {
    if (!arrived) return;
    justAsked.value = undefined;
    const waiting = document.activeElement === messageBox.current && !draft.peek();
    if (waiting) rowAt(best ?? 0)?.focus();
    // The best rows are at the top, and the end of a long card would hide them.
    wantedTurn.value = { id: turn.id };
    if (best !== undefined && notes[best] && !isShown(notes[best])) open(best);
  }, [arrived]);

  function onKeyDown(event: KeyboardEvent) {
    const { key } = event;
    const pasting = wantsNewTab(event) && key === "v";
    const typing = /^\S$/u.test(key) && !wantsNewTab(event);
    if (focusByArrows(event, ROW)) return;
    if (typing && !event.altKey && notes[Number(key) - 1]) {
      event.preventDefault();
      rowAt(Number(key) - 1)?.focus();
      open(Number(key) - 1);
    } else if (typing || pasting || isComposing(event) || key === "Dead" || key === "Escape") {
      // At once, so that this very key lands in the box.
      messageBox.current?.focus();
    }
  }

  const amount =
    total > notes.length
      ? `The best ${notes.length} of ${count(total, "note")}`
      : count(notes.length, "note");
  return (
    <>
      <div class="chat-card">
        <div class="chat-label truncate">
          {[subject ? `${amount} on “${subject}”` : amount, ...only].join(" · ")}
        </div>
        <ol ref={list} aria-label="Notes found" onKeyDown={onKeyDown}>
          {notes.map((row, i) => (
            <Found row={row} n={i + 1} open={(newTab) => open(i, newTab)} />
          ))}
        </ol>
      </div>
      {latest && aiOn.value && <FollowUps notes={notes} />}
    </>
  );
}

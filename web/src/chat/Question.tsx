import { Copy, Folder, Paperclip, Pencil, Trash2 } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Turn } from "../api/types";
import { looksLikeImage, Thumbnails } from "../compare/Thumbnails";
import { Button, IconButton } from "../ui/Button";
import { fileIcon } from "../ui/fileIcon";
import { noteName } from "../ui/format";
import { attempt, copyText } from "../ui/Toast";
import { aiOn, deleteTurn, rerun } from "./ask";
import { focusComposer, sameNote } from "./draft";
import { isComposing } from "../ui/keys";

function Editor({ turn, onClose }: { turn: Turn; onClose: () => void }) {
  const [text, setText] = useState(turn.question);
  const box = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    box.current?.focus();
    box.current?.setSelectionRange(text.length, text.length);
  }, []);
  const send = () =>
    text.trim() && void attempt(() => rerun(turn, { question: text }).then(onClose));
  const onKeyDown = (event: KeyboardEvent) => {
    if (isComposing(event)) return;
    if (event.key === "Escape") onClose();
    else if (event.key === "Enter" && !event.shiftKey) send();
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
  return (
    <div class="chat-box">
      <textarea
        ref={box}
        aria-label="Edit the question"
        dir="auto"
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <div class="chat-toolbar">
        <span class="grow" />
        <Button small onClick={onClose}>
          Cancel
        </Button>
        <Button small kind="primary" disabled={!text.trim()} onClick={send}>
          Ask again
        </Button>
      </div>
    </div>
  );
}

function AskedAbout({ turn }: { turn: Turn }) {
  const { scope, attachments, selection, mode } = turn;
  // Otherwise the note merely happened to be open.
  const open = scope.kind === "file" || selection || mode === "change" ? turn.open : undefined;
  const notes = [
    ...(open ? [open] : []),
    ...scope.notes.filter((note) => !open || !sameNote(note, open)),
  ];
  const items = [
    ...(scope.folder ? [{ Glyph: Folder, name: scope.folder }] : []),
    ...notes.map(({ path }) => ({ Glyph: fileIcon(path), name: noteName(path) })),
    ...attachments
      .filter((name) => !looksLikeImage(name))
      .map((name) => ({ Glyph: Paperclip, name })),
  ];
  if (!items.length) return null;
  return (
    <ul class="chat-about" aria-label="Asked about">
      {items.map(({ Glyph, name }) => (
        <li>
          <Glyph size={12} aria-hidden />
          <span class="truncate">{name}</span>
        </li>
      ))}
    </ul>
  );
}

export function Question({ turn }: { turn: Turn }) {
  const [editing, setEditing] = useState(false);
  const close = () => {
    setEditing(false);
    focusComposer();
  };
  if (editing) return <Editor turn={turn} onClose={close} />;
  return (
    <div class="chat-question">
      <div class="chat-bubble">
        {turn.selection && <blockquote dir="auto">{turn.selection}</blockquote>}
        <p dir="auto">{turn.question}</p>
        <Thumbnails turn={turn} />
        <AskedAbout turn={turn} />
      </div>
      <div class="chat-actions">
        <IconButton
          small
          icon={Copy}
          label="Copy question"
          onClick={() => void copyText(turn.question)}
        />
        {turn.state !== "running" && (
          <>
            <IconButton
              small
              icon={Pencil}
              label="Edit and ask again"
              disabled={!aiOn.value}
              onClick={() => setEditing(true)}
            />
            <IconButton
              small
              icon={Trash2}
              label="Delete this turn"
              onClick={() => void attempt(() => deleteTurn(turn).then(focusComposer))}
            />
          </>
        )}
      </div>
    </div>
  );
}

import { Folder } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { NoteRef } from "../api/types";
import { Diff } from "../assistant/Diff";
import { moveInto, offerUndo, saveTyped } from "../files/actions";
import type { FilesChanged } from "../files/types";
import { notesChanged } from "../state/app";
import { Button } from "../ui/Button";
import { count } from "../ui/format";
import { attempt } from "../ui/Toast";
import { Lines } from "./Lines";
import type { Chip } from "./types";

type Props = { note: NoteRef; hash: string; chip: Chip; onDone: () => void };

function Folders({ note: { vault, path }, chip, onDone }: Props) {
  const move = (folder: string) => {
    onDone();
    void attempt(() => moveInto(vault, [path], folder));
  };
  return chip.lines.map(({ lead, text }) => (
    <button class="brief-line chip-folder" onClick={() => move(lead)}>
      <Folder size={14} class="muted" aria-hidden />
      <bdi class="brief-lead">{lead}</bdi>
      <bdi class="brief-aside truncate">{text}</bdi>
    </button>
  ));
}

function ActionItems({ note: { vault, path }, hash, chip, onDone }: Props) {
  const [leftOut, setLeftOut] = useState<string[]>([]);
  const starts = chip.lines.flatMap(({ text, span }) =>
    span && !leftOut.includes(text) ? [span.start] : [],
  );
  const make = async () => {
    await saveTyped(vault, [path]);
    const body = { path, hash, starts };
    offerUndo(vault, await api.post<FilesChanged>(`/vaults/${vault}/chips/tasks`, body));
    notesChanged(vault);
  };
  const toggle = (text: string) =>
    setLeftOut(leftOut.includes(text) ? leftOut.filter((one) => one !== text) : [...leftOut, text]);
  return (
    <>
      {chip.lines.map(({ text }) => (
        <label class="brief-line chip-action">
          <input type="checkbox" checked={!leftOut.includes(text)} onChange={() => toggle(text)} />
          <bdi>{text}</bdi>
        </label>
      ))}
      <Button
        small
        kind="primary"
        disabled={!starts.length}
        onClick={() => void attempt(make).then(onDone)}
      >
        Make {count(starts.length, "task")}
      </Button>
    </>
  );
}

function Body(props: Props) {
  const { note, chip, onDone } = props;
  if (chip.kind === "folders") return <Folders {...props} />;
  if (chip.kind === "tasks") return <ActionItems {...props} />;
  if (chip.kind === "due") return <Lines vault={note.vault} lines={chip.lines} onShown={onDone} />;
  return (
    <>
      <p class="brief-line">{chip.lines[0]?.text}</p>
      {chip.diff && <Diff lines={chip.diff} />}
    </>
  );
}

export function ChipDetails({ onDismiss, ...props }: Props & { onDismiss: () => void }) {
  const { kind, label } = props.chip;
  return (
    <>
      <header class="row">
        <h2 class="muted grow">{kind === "folders" ? "Move it to" : label}</h2>
        <Button small kind="ghost" onClick={onDismiss}>
          Dismiss
        </Button>
      </header>
      <div class="chip-body" tabIndex={kind === "changed" ? 0 : undefined}>
        <Body {...props} />
      </div>
    </>
  );
}

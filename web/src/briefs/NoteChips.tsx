import { AlarmClock, FileClock, FolderInput, ListChecks, Orbit, X } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { api } from "../api/client";
import type { NoteRef } from "../api/types";
import { notesVersion } from "../state/app";
import { isOn, setPreference } from "../state/preferences";
import { showNote } from "../state/tabs";
import { IconButton, type Icon } from "../ui/Button";
import { useFetched } from "../ui/hooks";
import { lazy } from "../ui/lazy";
import { Popover } from "../ui/Popover";
import { attempt, toast } from "../ui/Toast";
import "./chips.css";
import type { Chip, Chips } from "./types";

const ChipDetails = lazy(async () => (await import("./ChipDetails")).ChipDetails);

const MOST_SHOWN = 3;
// A note that disagrees has a strip of its own.
const LOOKS: Partial<Record<Chip["kind"], { icon: Icon; short?: string }>> = {
  folders: { icon: FolderInput },
  changed: { icon: FileClock, short: "Changed" },
  due: { icon: AlarmClock },
  tasks: { icon: ListChecks },
  related: { icon: Orbit },
};

/** Also tells the server what the user has seen, once it has said what is new. */
function useChips({ vault, path }: NoteRef, hash: string, editing: boolean) {
  const route = `/vaults/${vault}/chips`;
  const [asked, setAsked] = useState(0);
  const on = isOn("chips");
  // While the user types, they stay as they are.
  const { data, error } = useFetched(
    async () => (on ? api.get<Chips>(route, { path }) : undefined),
    [on, asked, editing || notesVersion(vault)],
  );
  const answered = !on || Boolean(data ?? error);
  useEffect(() => {
    if (answered) api.post(`${route}/opened`, { path, hash }).catch(() => undefined);
  }, [answered, hash]);
  // What had changed on opening stays on offer; what changes later is seen as it happens.
  const first = useRef<Chips | undefined>(undefined);
  first.current ??= data;
  const isChange = ({ kind }: Chip) => kind === "changed";
  const chips = data
    ? [...(first.current?.chips.filter(isChange) ?? []), ...data.chips.filter((c) => !isChange(c))]
    : [];
  return { chips, hash: data?.hash ?? hash, route, refresh: () => setAsked((n) => n + 1) };
}

/** They sit in the note's bar, whose height is fixed, so the text never moves. */
export function NoteChips(props: { note: NoteRef; hash: string; editing: boolean }) {
  const { note } = props;
  const { chips, hash, route, refresh } = useChips(note, props.hash, props.editing);
  const [hidden, setHidden] = useState<string[]>([]);
  const [open, setOpen] = useState<{ kind: Chip["kind"]; anchor: HTMLElement }>();
  const offered = chips.filter(({ kind, key }) => LOOKS[kind] && !hidden.includes(key));
  if (!offered.length) return null;

  const close = () => {
    open?.anchor.focus();
    setOpen(undefined);
  };
  const dismiss = (some: Chip[]) =>
    void attempt(async () => {
      const keys = some.map(({ key }) => key);
      setOpen(undefined);
      await api.post(`${route}/dismiss`, { path: note.path, keys });
      setHidden([...hidden, ...keys]);
      const undo = async () => {
        await api.post(`${route}/dismiss`, { path: note.path, keys: [] });
        setHidden([]);
        refresh();
      };
      toast(
        "Hidden for this note",
        { label: "Undo", run: undo },
        { label: "Turn chips off", run: () => setPreference("chips", "off") },
      );
    });
  const choose = ({ kind, path }: Chip, event: MouseEvent) => {
    if (path) showNote({ ...note, path }, { newTab: event.ctrlKey || event.metaKey, focus: true });
    else
      setOpen(
        open?.kind === kind ? undefined : { kind, anchor: event.currentTarget as HTMLElement },
      );
  };
  const button = (chip: Chip) => {
    const { icon: Glyph = X, short } = LOOKS[chip.kind] ?? {};
    const name = chip.path ? `Most related: ${chip.label}` : chip.label;
    return (
      <button
        key={chip.kind}
        class={`note-chip ${chip.kind}`}
        aria-label={name}
        data-tip={chip.path ? `${name}. ${chip.lines[0]?.text ?? ""}` : name}
        aria-expanded={chip.path ? undefined : open?.kind === chip.kind}
        onClick={(event) => choose(chip, event)}
      >
        <Glyph size={13} aria-hidden />
        <bdi class="truncate">{short ?? chip.label}</bdi>
      </button>
    );
  };
  const shown = offered.slice(0, MOST_SHOWN);
  const opened = shown.find(({ kind }) => kind === open?.kind);
  return (
    <div class="note-chips" role="group" aria-label="About this note">
      {shown.map(button)}
      <IconButton small icon={X} label="Hide these chips" onClick={() => dismiss(offered)} />
      {open && opened && (
        <Popover
          anchor={open.anchor}
          placement="bottom-end"
          class="chip-details"
          role="group"
          aria-label={opened.label}
          onClose={close}
        >
          <ChipDetails
            note={note}
            hash={hash}
            chip={opened}
            onDone={() => {
              setOpen(undefined);
              refresh();
            }}
            onDismiss={() => dismiss([opened])}
          />
        </Popover>
      )}
    </div>
  );
}

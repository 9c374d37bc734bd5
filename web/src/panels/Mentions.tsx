// The places in the notes where a person, a tag or a day comes up.
import { ArrowLeft } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import type { Mentions as Found, NoteRef } from "../api/types";
import { SpanSummary } from "../palette/SpanSummary";
import { showNote } from "../state/tabs";
import { IconButton } from "../ui/Button";
import { fileIcon } from "../ui/fileIcon";
import { count } from "../ui/format";
import { focusByArrows, wantsNewTab } from "../ui/keys";
import { wholeWords } from "../ui/words";

type Props = { vault: string; found: Found; words?: string[] };

/** `words` are marked in each passage. */
export function Mentions({ vault, found: { mentions, total }, words = [] }: Props) {
  const pattern = useMemo(() => wholeWords(words, "i"), [words.join("\n")]);
  const marksIn = (text: string) =>
    [...text.matchAll(pattern)].map((at): [number, number] => [at.index, at.index + at[0].length]);
  const all = count(total, "mention");
  return (
    <>
      <h3>{mentions.length < total ? `${mentions.length} of ${all}` : all}</h3>
      {mentions.map((span) => (
        <button
          key={`${span.path} ${span.start}`}
          class="option span-summary"
          onClick={(event) =>
            showNote({ vault, path: span.path }, { span, newTab: wantsNewTab(event) })
          }
        >
          <SpanSummary span={span} marks={marksIn(span.plain)} />
        </button>
      ))}
    </>
  );
}

export function NoteButton({ note, children }: { note: NoteRef; children: ComponentChildren }) {
  const Glyph = fileIcon(note.path);
  return (
    <button class="option row" onClick={(event) => showNote(note, { newTab: wantsNewTab(event) })}>
      <Glyph size={14} class="muted" aria-hidden />
      <bdi class="truncate">{children}</bdi>
    </button>
  );
}

type DetailProps = { title: string; back: string; onBack: () => void; children: ComponentChildren };

/** One person or tag, in the place of the list that it was chosen from. */
export function Detail({ title, back, onBack, children }: DetailProps) {
  const onKeyDown = (event: KeyboardEvent) => {
    if (focusByArrows(event, "button") || event.key !== "Escape") return;
    event.stopPropagation();
    onBack();
  };
  return (
    <div class="panel-page" onKeyDown={onKeyDown}>
      <div class="panel-head">
        <IconButton class="panel-back" icon={ArrowLeft} label={back} onClick={onBack} />
        <h2 class="grow">
          <bdi>{title}</bdi>
        </h2>
      </div>
      <div class="options">{children}</div>
    </div>
  );
}

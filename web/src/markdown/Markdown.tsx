import { FileText } from "lucide-preact";
import { useMemo, useRef } from "preact/hooks";
import { api } from "../api/client";
import type { Note } from "../api/types";
import { notesVersion } from "../state/app";
import { isMedia, NoteLink, VaultMedia } from "./Links";
import "./markdown.css";
import { normalized, parse } from "./parse";
import { onlyPart } from "./parts";
import { PassageFinder, textBefore, useReveal, type TextProps } from "./passage";
import { renderAll, type AnswerParts } from "./render";
import { readWikilink, resolved, type Place } from "./resolve";
import { useFetched } from "../ui/hooks";

const DEEPEST_EMBED = 3;

export interface AnswerOptions extends AnswerParts {
  /** The numbers that may be cited. */
  sources: number[];
  streaming: boolean;
}

type Props = TextProps & {
  /** Reads the text as a model's: with citations, and with raw HTML as text. Keep it memoised. */
  answer?: AnswerOptions;
};

/** Where a byte of `text` is, as the renderer counts. */
export const offsetOf = (text: string, byte: number) => normalized(textBefore(text, byte)).length;

/** Draws a note's body, or an answer. It runs nothing, and loads only from the vault. */
export function Markdown({ text, vault, from, docs, highlight, heading, answer }: Props) {
  const root = useRef<HTMLDivElement>(null);
  const content = useMemo(() => {
    const source = normalized(text);
    const passage = highlight && {
      from: offsetOf(text, highlight.start),
      to: offsetOf(text, highlight.end),
    };
    const place = { vault, from, docs };
    return renderAll(parse(source, answer?.sources), {
      place,
      finder: new PassageFinder(source, passage, answer !== undefined),
      embed: (link) => <Embed place={place} link={link} around={[`${from}#`]} />,
      answer,
      growingAt: answer?.streaming ? source.trimEnd().split("\n").length : undefined,
    });
  }, [text, vault, from, docs, highlight?.start, highlight?.end, answer]);
  useReveal(root, highlight, heading);
  return (
    <div class="markdown" ref={root}>
      {content}
    </div>
  );
}

/** `around` names the notes that this one is shown in, so that a cycle ends in a link. */
function Embed({ place, link, around }: { place: Place; link: string; around: string[] }) {
  const { label, target, part } = readWikilink(link);
  const path = resolved(place, target);
  if (path && isMedia(path)) return <VaultMedia vault={place.vault} path={path} label={label} />;
  const title = (
    <NoteLink place={place} target={target} part={part}>
      {label}
    </NoteLink>
  );
  const name = `${path}#${part ?? ""}`;
  if (!path || around.includes(name) || around.length > DEEPEST_EMBED) return title;
  return (
    <div class="md-embed">
      <div class="md-embed-title">
        <FileText size={13} aria-hidden />
        {title}
      </div>
      <EmbeddedNote vault={place.vault} path={path} part={part} around={[...around, name]} />
    </div>
  );
}

function EmbeddedNote(props: { vault: string; path: string; part?: string; around: string[] }) {
  const { vault, path, part, around } = props;
  const { data: note, error } = useFetched(
    () => api.get<Note>(`/vaults/${vault}/note`, { path }),
    [vault, path, notesVersion(vault)],
  );
  const content = useMemo(() => {
    if (note?.format !== "markdown") return null;
    const source = normalized(note.text.slice(textBefore(note.text, note.body_start).length));
    const pieces = part ? onlyPart(parse(source), part) : parse(source);
    if (!pieces) return <p class="muted">The note has no such part.</p>;
    const place = { vault, from: note.path };
    return renderAll(pieces, {
      place,
      finder: new PassageFinder(source),
      embed: (link) => <Embed place={place} link={link} around={around} />,
    });
  }, [note?.path, note?.hash, part]);
  return error ? <p class="muted">{error}</p> : <>{content}</>;
}

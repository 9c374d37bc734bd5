import { ChevronRight } from "lucide-preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import type { Note } from "../api/types";
import { HtmlNote } from "../markdown/HtmlNote";
import { Markdown } from "../markdown/Markdown";
import { textBefore } from "../markdown/passage";
import type { Highlight } from "../state/bridge";
import type { OpenDocument } from "../state/documents";
import { remembered } from "../state/layout";
import { target } from "../state/tabs";
import { CanvasCards } from "./CanvasCards";
import type { Translation } from "./documentTypes";
import { translated } from "./translation";
import { useReading } from "./useReading";
import "./documents.css";

const propertiesOpen = remembered("propertiesOpen", true);

/** `cited` is the part of the front matter that a source points at. */
function Properties({ note, cited }: { note: Note; cited?: string }) {
  const isCited = (name: string, value: string) =>
    cited
      ?.split("\n")
      .some((line) => line.includes(value) && (line.includes(name) || /^\s*-/.test(line)));
  const { vault, path, properties, saved_answer } = note;
  const show = (value: string) =>
    value.includes("[[") ? <Markdown text={value} vault={vault} from={path} /> : value;
  const remember = (event: Event) => {
    if (!saved_answer)
      propertiesOpen.value = !(event.currentTarget as Element).closest("details")?.open;
  };
  return (
    <details
      class={`properties ${cited === undefined ? "" : "cited"}`}
      open={cited !== undefined || (propertiesOpen.value && !saved_answer)}
    >
      <summary onClick={remember}>
        Properties
        <ChevronRight size={13} class="chevron" aria-hidden />
      </summary>
      <dl>
        {properties.map(({ name, values }) => (
          <div>
            <dt class="truncate">{name}</dt>
            <dd dir="auto">
              {values.map((value) => (
                <div class={values.length > 1 || name === "tags" ? "chip" : ""}>
                  {isCited(name, value) ? <mark class="passage">{show(value)}</mark> : show(value)}
                </div>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </details>
  );
}

/** The text that is drawn, and the span's place in it unless it is among the properties. */
function bodyOf(note: Note, span?: Highlight): { text: string; highlight?: Highlight } {
  if (note.format === "canvas") return { text: "", highlight: span };
  if (note.format === "org") {
    const page = note.view as Translation;
    return { text: page.markdown, highlight: translated(page, span) };
  }
  const skipped = note.format === "markdown" ? note.body_start : 0;
  const text = note.text.slice(textBefore(note.text, skipped).length);
  if (!span || span.end <= skipped) return { text };
  return { text, highlight: { ...span, start: span.start - skipped, end: span.end - skipped } };
}

export function Reader({ open, note }: { open: OpenDocument; note: Note }) {
  const reading = useReading(note.title);
  const { span, heading } = target.value ?? {};
  const { text, highlight } = useMemo(() => bodyOf(note, span), [note.text, span]);
  const inProperties = span !== undefined && !highlight;
  const cited = inProperties
    ? textBefore(note.text, span.end).slice(textBefore(note.text, span.start).length)
    : undefined;
  useLayoutEffect(
    () => reading.ref.current?.scrollTo(0, inProperties ? 0 : open.scrollTop),
    [inProperties],
  );

  const Body = note.format === "html" ? HtmlNote : Markdown;
  const ownTitle = (note.format === "html" ? /<h1[\s>]/i : /^\s*# /).test(text);
  return (
    <div
      {...reading}
      class={`reader format-${note.format}`}
      onScroll={(event) => (open.scrollTop = event.currentTarget.scrollTop)}
    >
      <article>
        {!ownTitle && (
          <h1 class="note-title" dir="auto">
            {note.title}
          </h1>
        )}
        {note.properties.length > 0 && <Properties note={note} cited={cited} />}
        {note.format === "canvas" ? (
          <CanvasCards note={note} span={highlight} />
        ) : (
          <Body
            text={text}
            vault={note.vault}
            from={note.path}
            highlight={highlight}
            heading={heading}
          />
        )}
      </article>
    </div>
  );
}

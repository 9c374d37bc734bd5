import { ChevronRight } from "lucide-preact";
import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Note } from "../api/types";
import { HtmlNote } from "../markdown/HtmlNote";
import { Markdown } from "../markdown/Markdown";
import { textBefore } from "../markdown/passage";
import type { OpenDocument } from "../state/documents";
import { remembered } from "../state/layout";
import { selectedText } from "../state/selection";
import { noteWantsFocus, target } from "../state/tabs";
import { selectionAnchor } from "./SelectionBar";

const propertiesOpen = remembered("propertiesOpen", true);

function Properties({ note, cited }: { note: Note; cited: boolean }) {
  const { vault, path, properties, saved_answer } = note;
  const show = (value: string) =>
    value.includes("[[") ? <Markdown text={value} vault={vault} from={path} /> : value;
  const remember = (event: Event) => {
    if (!saved_answer)
      propertiesOpen.value = !(event.currentTarget as Element).closest("details")?.open;
  };
  return (
    <details
      class={`properties ${cited ? "cited" : ""}`}
      open={cited || (propertiesOpen.value && !saved_answer)}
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
                <div class={values.length > 1 || name === "tags" ? "chip" : ""}>{show(value)}</div>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </details>
  );
}

/** Reports what is selected in `root`, and keeps it painted when the focus moves on. */
function followSelection(root: HTMLElement) {
  const report = (range?: Range, text = "") => {
    selectedText.value = text;
    selectionAnchor.value = range
      ? { getBoundingClientRect: () => range.getBoundingClientRect(), contextElement: root }
      : null;
    CSS.highlights.delete("selected");
  };
  let kept: Range | undefined;
  const onChange = () => {
    const selection = getSelection();
    if (selection && root.contains(selection.anchorNode) && root.contains(document.activeElement)) {
      kept = selection.isCollapsed ? undefined : selection.getRangeAt(0).cloneRange();
      return report(kept, selection.toString());
    }
    selectionAnchor.value = null;
    if (kept) CSS.highlights.set("selected", new Highlight(kept));
  };
  document.addEventListener("selectionchange", onChange);
  return () => {
    document.removeEventListener("selectionchange", onChange);
    report();
  };
}

export function Reader({ open, note }: { open: OpenDocument; note: Note }) {
  const root = useRef<HTMLDivElement>(null);
  const { span, heading } = target.value ?? {};
  const skipped = note.format === "markdown" ? note.body_start : 0;
  const text = useMemo(() => note.text.slice(textBefore(note.text, skipped).length), [note]);
  const inProperties = span !== undefined && span.end <= skipped;
  const highlight = useMemo(
    () =>
      span && !inProperties
        ? { ...span, start: span.start - skipped, end: span.end - skipped }
        : undefined,
    [span],
  );

  useLayoutEffect(
    () => root.current?.scrollTo(0, inProperties ? 0 : open.scrollTop),
    [inProperties],
  );
  useEffect(() => (root.current ? followSelection(root.current) : undefined), []);
  useLayoutEffect(() => {
    if (noteWantsFocus.value) root.current?.focus({ preventScroll: true });
    noteWantsFocus.value = false;
  }, [noteWantsFocus.value]);

  const Body = note.format === "html" ? HtmlNote : Markdown;
  const ownTitle = (note.format === "html" ? /<h1[\s>]/i : /^\s*# /).test(text);
  return (
    <div
      ref={root}
      class="reader"
      tabIndex={0}
      role="document"
      aria-label={note.title}
      onScroll={(event) => (open.scrollTop = event.currentTarget.scrollTop)}
    >
      <article>
        {!ownTitle && (
          <h1 class="note-title" dir="auto">
            {note.title}
          </h1>
        )}
        {note.properties.length > 0 && <Properties note={note} cited={inProperties} />}
        <Body
          text={text}
          vault={note.vault}
          from={note.path}
          highlight={highlight}
          heading={heading}
        />
      </article>
    </div>
  );
}

import {
  Annotation,
  Compartment,
  EditorState,
  Transaction,
  type StateEffect,
} from "@codemirror/state";
import { EditorView, type ViewUpdate } from "@codemirror/view";
import { effect, untracked } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { textBefore } from "../markdown/passage";
import { editable, type OpenDocument } from "../state/documents";
import { selectedText } from "../state/selection";
import { noteWantsFocus, target } from "../state/tabs";
import { attempt } from "../ui/Toast";
import { editorOptions, editorSetup, loadLanguage, markPassage, tabIndents } from "./editorSetup";
import { selectionAnchor } from "./SelectionBar";

const fromOutside = Annotation.define<true>();
const access = new Compartment();
const language = new Compartment();
const options = new Compartment();

const isProse = (open: OpenDocument) => (open.note.peek()?.format ?? "markdown") === "markdown";

/** The undo history, selection and scroll position of editors that are out of sight. */
const parked = new WeakMap<OpenDocument, { state: EditorState; scrollTo: StateEffect<unknown> }>();

function reportSelection({ view, state, selectionSet, docChanged, focusChanged }: ViewUpdate) {
  if (!selectionSet && !docChanged && !focusChanged) return;
  const { from, to, head, empty } = state.selection.main;
  selectedText.value = state.sliceDoc(from, to);
  const getBoundingClientRect = () => {
    const first = view.coordsAtPos(from) ?? view.coordsAtPos(head);
    return new DOMRect(first?.left, first?.top, 0, first ? first.bottom - first.top : 0);
  };
  selectionAnchor.value =
    empty || !view.hasFocus ? null : { getBoundingClientRect, contextElement: view.contentDOM };
}

function createView(open: OpenDocument, parent?: HTMLElement) {
  const known = parked.get(open);
  if (known) return new EditorView({ ...known, parent });
  const note = open.note.value;
  const prose = isProse(open);
  const doc = open.text.value;
  // The cursor starts on the line after the front matter.
  const body = note?.body_start ? editable(textBefore(note.text, note.body_start)).length + 1 : 0;
  const onChange = ({ transactions, state }: ViewUpdate) => {
    if (transactions.some((one) => one.docChanged && !one.annotation(fromOutside)))
      open.edit(state.doc.toString());
  };
  const extensions = [
    editorSetup(open.ref, prose),
    options.of(editorOptions(prose)),
    access.of([]),
    language.of([]),
    EditorView.updateListener.of(onChange),
    EditorView.updateListener.of(reportSelection),
    EditorView.domEventHandlers({ blur: () => void open.save() }),
  ];
  const view = new EditorView({
    parent,
    doc,
    extensions,
    selection: { anchor: Math.min(body, doc.length) },
  });
  void attempt(async () => {
    const support = !prose && (await loadLanguage(open.ref.path));
    if (support) view.dispatch({ effects: language.reconfigure(support) });
  });
  return view;
}

/** Changes only what differs, so that the cursor and the scroll position stay. */
function takeText(view: EditorView, text: string) {
  const old = view.state.doc.toString();
  if (old === text) return;
  const shorter = Math.min(old.length, text.length);
  let head = 0;
  while (head < shorter && old[head] === text[head]) head++;
  let tail = 0;
  while (head + tail < shorter && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  view.dispatch({
    changes: { from: head, to: old.length - tail, insert: text.slice(head, text.length - tail) },
    annotations: [fromOutside.of(true), Transaction.addToHistory.of(false)],
  });
}

function showPassage(
  view: EditorView,
  source: string,
  { start, end }: { start: number; end: number },
) {
  const position = (byte: number) =>
    Math.min(view.state.doc.length, editable(textBefore(source, byte)).length);
  const from = position(start);
  const effects = [
    markPassage.of({ from, to: position(end) }),
    EditorView.scrollIntoView(from, { y: "center" }),
  ];
  view.dispatch({ effects, selection: { anchor: from } });
}

/** The source of a note, and the reader for plain text and code. */
export function Editor({ open, readOnly }: { open: OpenDocument; readOnly: boolean }) {
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);

  useLayoutEffect(() => {
    const view = (editor.current = createView(open, parent.current ?? undefined));
    const stopFollowing = open.text.subscribe((text) =>
      queueMicrotask(() => text === open.text.peek() && takeText(view, text)),
    );
    const stopAdjusting = effect(() => {
      const effects = options.reconfigure(editorOptions(isProse(open)));
      untracked(() => view.dispatch({ effects }));
    });
    return () => {
      stopFollowing();
      stopAdjusting();
      parked.set(open, { state: view.state, scrollTo: view.scrollSnapshot() });
      view.destroy();
      selectedText.value = "";
      selectionAnchor.value = null;
    };
  }, [open]);

  useLayoutEffect(() => {
    editor.current?.dispatch({
      effects: access.reconfigure(readOnly ? EditorState.readOnly.of(true) : tabIndents),
    });
  }, [readOnly]);

  useLayoutEffect(() => {
    const span = target.value?.span;
    if (!span || !editor.current) return;
    takeText(editor.current, open.text.value);
    showPassage(editor.current, open.note.value?.text ?? "", span);
  }, [target.value]);

  useLayoutEffect(() => {
    if (noteWantsFocus.value) editor.current?.focus();
    noteWantsFocus.value = false;
  }, [noteWantsFocus.value]);

  return <div ref={parent} class="editor" />;
}

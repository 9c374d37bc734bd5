// The extensions of a note's editor.
import { autocompletion, type CompletionContext } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { markdown, markdownLanguage } from "@codemirror/lang-markdown";
import { yamlFrontmatter } from "@codemirror/lang-yaml";
import { indentUnit, LanguageDescription, syntaxTree } from "@codemirror/language";
import { languages } from "@codemirror/language-data";
import { search, searchKeymap } from "@codemirror/search";
import { StateEffect, StateField, type Extension } from "@codemirror/state";
import {
  Decoration,
  drawSelection,
  dropCursor,
  EditorView,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { api } from "../api/client";
import type { NamedNote, NoteRef } from "../api/types";
import { isOn, preference } from "../state/preferences";
import { fileName, folderOf, noteName } from "../ui/format";
import { editorLook } from "./editorLook";

export const markPassage = StateEffect.define<{ from: number; to: number }>();

const passage = StateField.define({
  create: () => Decoration.none,
  update(marks, transaction) {
    const wanted = transaction.effects.find((effect) => effect.is(markPassage))?.value;
    if (!wanted) return transaction.docChanged ? Decoration.none : marks;
    const mark = Decoration.mark({ tagName: "mark", class: "passage" });
    return Decoration.set(wanted.from < wanted.to ? [mark.range(wanted.from, wanted.to)] : []);
  },
  provide: (field) => EditorView.decorations.from(field),
});

const FIXED_WIDTH_BLOCKS = ["Frontmatter", "FencedCode", "CodeBlock", "Table"];
const fixedWidthLine = Decoration.line({ class: "fixed-width" });

function fixedWidthLines({ state, viewport }: EditorView) {
  const starts = new Set<number>();
  syntaxTree(state).iterate({
    ...viewport,
    enter({ name, from, to }) {
      if (!FIXED_WIDTH_BLOCKS.includes(name)) return;
      for (let at = Math.max(from, viewport.from); at < Math.min(to, viewport.to);) {
        const line = state.doc.lineAt(at);
        starts.add(line.from);
        at = line.to + 1;
      }
    },
  });
  return Decoration.set(
    [...starts].map((start) => fixedWidthLine.range(start)),
    true,
  );
}

const linkCompletion = (vault: string) => async (context: CompletionContext) => {
  const typed = context.matchBefore(/\[\[[^[\]|#]*/);
  if (!typed) return null;
  const query = { q: typed.text.slice(2), vault, limit: 12 };
  const { notes } = await api
    .get<{ notes: NamedNote[] }>("/names", query)
    .catch(() => ({ notes: [] }));
  const closing = context.state.sliceDoc(context.pos, context.pos + 2) === "]]" ? "" : "]]";
  const options = notes.map(({ path, title }) => {
    const shared = notes.some(
      (other) => other.path !== path && noteName(other.path) === noteName(path),
    );
    const target = shared || title !== noteName(path) ? path.replace(/\.md$/i, "") : title;
    return { label: title, detail: folderOf(path), apply: target + closing };
  });
  return { from: typed.from + 2, options, filter: false };
};

export function editorSetup({ vault, path }: NoteRef, prose: boolean): Extension {
  const writing = () => [
    yamlFrontmatter({ content: markdown({ base: markdownLanguage, codeLanguages: languages }) }),
    autocompletion({ override: [linkCompletion(vault)], icons: false }),
    EditorView.perLineTextDirection.of(true),
    EditorView.decorations.of(fixedWidthLines),
  ];
  return [
    editorLook,
    history(),
    drawSelection(),
    dropCursor(),
    search({ top: true }),
    passage,
    keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
    prose ? writing() : [],
    EditorView.editorAttributes.of({ class: prose ? "prose" : "code" }),
    EditorView.contentAttributes.of({
      "aria-label": `Source of ${fileName(path)}`,
      tabindex: "0",
    }),
  ];
}

/** What the settings decide. An effect that calls it follows them. */
export function editorOptions(prose: boolean): Extension {
  const indent = preference("indent") ?? "2";
  const numbers = preference("line-numbers") ?? "code";
  return [
    numbers === "on" || (numbers === "code" && !prose) ? lineNumbers() : [],
    isOn("line-wrap") ? EditorView.lineWrapping : [],
    indentUnit.of(indent === "tab" ? "\t" : " ".repeat(Number(indent))),
    EditorView.contentAttributes.of({ spellcheck: String(isOn("spell-check") && prose) }),
  ];
}

/** While editing, Tab indents. Escape and then Tab leaves the editor. */
export const tabIndents = keymap.of([indentWithTab]);

export const loadLanguage = (path: string) =>
  LanguageDescription.matchFilename(languages, fileName(path))?.load();

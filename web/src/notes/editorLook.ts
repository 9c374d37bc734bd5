import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";
import "./editor.css";

const colours = HighlightStyle.define([
  { tag: tags.heading1, fontWeight: "620", fontSize: "1.5em", letterSpacing: "-0.02em" },
  { tag: tags.heading2, fontWeight: "620", fontSize: "1.22em" },
  { tag: [tags.heading, tags.strong], fontWeight: "620" },
  { tag: tags.emphasis, fontStyle: "italic" },
  { tag: tags.strikethrough, textDecoration: "line-through" },
  { tag: tags.monospace, fontFamily: "var(--font-mono)", fontSize: "0.88em" },
  { tag: [tags.link, tags.url], color: "var(--accent)" },
  { tag: [tags.comment, tags.meta, tags.contentSeparator], color: "var(--text-muted)" },
  { tag: [tags.keyword, tags.tagName], color: "var(--code-keyword)" },
  { tag: [tags.string, tags.regexp], color: "var(--code-string)" },
  { tag: [tags.number, tags.bool, tags.null, tags.atom], color: "var(--code-number)" },
  {
    tag: [
      tags.function(tags.variableName),
      tags.definition(tags.propertyName),
      tags.typeName,
      tags.className,
      tags.attributeName,
    ],
    color: "var(--code-name)",
  },
]);

export const editorLook = syntaxHighlighting(colours);

// Inline syntax beyond CommonMark. Each token keeps what was written in `markup`.
import type { MarkdownIt, StateInline } from "markdown-it";

interface Syntax {
  type: string;
  starts: string;
  pattern: RegExp;
  /** What may not stand directly before it. */
  notAfter?: RegExp;
  outsideLinks?: boolean;
  accepts?: (content: string, state: StateInline) => boolean;
}

const SHARED: Syntax[] = [
  { type: "embed", starts: "!", pattern: /!\[\[([^[\]\n]+)\]\]/y },
  { type: "wikilink", starts: "[", pattern: /\[\[([^[\]\n]+)\]\](?!\()/y, outsideLinks: true },
  { type: "math_display", starts: "$", pattern: /\$\$([^$]+)\$\$/y },
  // As in Pandoc, so that "$5 and $10" stays money.
  { type: "math", starts: "$", pattern: /\$(?!\s)((?:\\.|[^$\\\n`])+)(?<!\s)\$(?!\d)/y },
  {
    type: "tag",
    starts: "#",
    pattern: /#([\p{L}\p{M}\p{N}_/-]+)/uy,
    notAfter: /[^\s(]/,
    outsideLinks: true,
    accepts: (name) => /\p{L}/u.test(name),
  },
];

const IN_NOTES: Syntax[] = [
  { type: "comment", starts: "%", pattern: /%%([^]*?)%%/y },
  // What Logseq notes on a block for its own use.
  { type: "comment", starts: "\n", pattern: /(\n[ \t]*(?:id|collapsed|logseq\.[\w.-]+):: .*)/y },
  { type: "block_id", starts: "^", pattern: /\^([A-Za-z0-9-]+)$/y, notAfter: /\S/ },
];

const IN_ANSWERS: Syntax[] = [
  { type: "math", starts: "\\", pattern: /\\\((.{1,2000}?)\\\)/y },
  { type: "math_display", starts: "\\", pattern: /\\\[([^]{1,2000}?)\\\]/y },
  {
    type: "citation",
    starts: "[",
    // It takes the punctuation after it along, so that no line starts with that.
    pattern: /\[(\d{1,4}|\?)\](?!\()[.,;:]?/y,
    notAfter: /\w/,
    outsideLinks: true,
    accepts: (n, state) => n === "?" || (state.env.sources as number[]).includes(Number(n)),
  },
  { type: "citation", starts: "[", pattern: /\[(!)\][.,;:]?/y, outsideLinks: true },
];

function read(syntax: Syntax, state: StateInline, silent: boolean): boolean {
  const { src, pos } = state;
  if (src[pos] !== syntax.starts || syntax.notAfter?.test(src[pos - 1] ?? " ")) return false;
  if (syntax.outsideLinks && (silent || state.linkLevel > 0)) return false;
  syntax.pattern.lastIndex = pos;
  const [written, content = ""] = syntax.pattern.exec(src) ?? [];
  if (!written || pos + written.length > state.posMax) return false;
  if (syntax.accepts?.(content, state) === false) return false;
  if (!silent) Object.assign(state.push(syntax.type, "", 0), { content, markup: written });
  state.pos += written.length;
  return true;
}

export function inlineSyntax(md: MarkdownIt, answer: boolean) {
  const all = [...SHARED, ...(answer ? IN_ANSWERS : IN_NOTES)];
  md.inline.ruler.before("newline", "extensions", (state, silent) =>
    all.some((syntax) => read(syntax, state, silent)),
  );
}

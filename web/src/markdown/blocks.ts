// Block syntax beyond CommonMark: formulas, comments, callouts and tasks.
import type { MarkdownIt, StateBlock, StateCore, Token } from "markdown-it";

export interface CalloutKind {
  type: string;
  fold: "" | "+" | "-";
}

function lineAt(state: StateBlock, line: number): string {
  return state.src.slice((state.bMarks[line] ?? 0) + (state.tShift[line] ?? 0), state.eMarks[line]);
}

/** A block from a line that starts with `open` to one that ends with `close`. */
function delimited(type: string, open: string, close: string) {
  return (state: StateBlock, first: number, end: number, silent: boolean): boolean => {
    const opening = lineAt(state, first);
    if (!opening.startsWith(open)) return false;
    const lines = [opening.slice(open.length).trimEnd()];
    while (!lines.at(-1)?.includes(close)) {
      const next = first + lines.length;
      if (next >= end || (type === "math_block" && state.isEmpty(next))) return false;
      lines.push(lineAt(state, next).trimEnd());
    }
    const content = lines.join("\n");
    if (content.indexOf(close) !== content.length - close.length) return false;
    if (silent) return true;
    state.line = first + lines.length;
    const token = state.push(type, "", 0);
    token.content = content.slice(0, -close.length).trim();
    token.map = [first, state.line];
    return true;
  };
}

function readCallout(state: StateCore, quote: Token, inline: Token): Token | undefined {
  const found = /^\[!([\w-]+)\]([+-]?)[ \t]*(.*)\n?/.exec(inline.content);
  if (!found) return undefined;
  const [line, type = "", fold, text = ""] = found;
  quote.meta = { callout: { type: type.toLowerCase(), fold } };
  const title = new state.Token("inline", "", 0);
  Object.assign(title, { content: text, children: [], map: inline.map });
  inline.content = inline.content.slice(line.length);
  if (inline.map) inline.map = [inline.map[0] + 1, inline.map[1]];
  return title;
}

function readTask(item: Token, inline: Token, pattern: RegExp) {
  const found = pattern.exec(inline.content);
  if (!found) return;
  item.meta = { task: found[1] };
  inline.content = inline.content.slice(found[0].length);
}

export function blockSyntax(md: MarkdownIt, answer: boolean) {
  const interrupts = { alt: ["paragraph", "blockquote", "list"] };
  const add = (name: string, type: string, open: string, close: string) => {
    md.block.ruler.after("fence", name, delimited(type, open, close), interrupts);
  };
  add("dollars", "math_block", "$$", "$$");
  if (answer) add("brackets", "math_block", "\\[", "\\]");
  else add("comment", "comment", "%%", "%%");

  // In an answer, `- [1]` and `- [?]` are citations.
  const task = answer ? /^\[([ xX])\](?: +|$)/ : /^\[([^\d\]])\](?: +|$)/;
  md.core.ruler.before("inline", "callouts_and_tasks", (state) => {
    state.tokens = state.tokens.flatMap((token, i, tokens) => {
      const inline = tokens[i + 2];
      if (!inline || tokens[i + 1]?.type !== "paragraph_open") return token;
      if (token.type === "list_item_open") readTask(token, inline, task);
      const title = token.type === "blockquote_open" && readCallout(state, token, inline);
      return title ? [token, title] : token;
    });
  });
}

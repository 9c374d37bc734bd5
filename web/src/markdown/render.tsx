// Parsed Markdown as elements. No string of HTML is built, so text can only ever be text.
import type { Token } from "markdown-it";
import { h, type ComponentChildren } from "preact";
import { openPanel } from "../state/bridge";
import type { CalloutKind } from "./blocks";
import { Callout } from "./Callout";
import { Code } from "./Code";
import { ChartBlock, Diagram, Formula } from "./Figures";
import { safeHtml } from "./html";
import { Image, Link, NoteLink } from "./Links";
import { DEEPEST, plainText, type Piece } from "./parse";
import { partKey } from "./parts";
import { marked, type PassageFinder } from "./passage";
import { QUERY_LANGUAGE, QueryBlock } from "./QueryBlock";
import { readWikilink, type Place } from "./resolve";
import { alignmentOf, Table } from "./Table";

/** How an answer draws its own parts. `at` is the place in its text, where that is known. */
export interface AnswerParts {
  /** The marker of a source's number, of "?" or of "!". */
  cite: (marker: string, at?: number) => ComponentChildren;
  /** Text outside code. */
  prose: (text: string, at: number | undefined, inLink?: boolean) => ComponentChildren;
}

export interface Context {
  place: Place;
  finder: PassageFinder;
  embed: (content: string) => ComponentChildren;
  answer?: AnswerParts;
  /** The number of lines so far, while the text is still being written. */
  growingAt?: number;
  inLink?: boolean;
  htmlDepth?: number;
}

type Renderer = (piece: Piece, context: Context) => ComponentChildren;

/** For what is marked as a whole or not at all. */
function whole(inPassage: unknown, content: ComponentChildren, Tag: "mark" | "div" = "mark") {
  return inPassage ? <Tag class="passage">{content}</Tag> : content;
}

// A list or quote takes its direction only from text that has no `dir` of its own.
const directionOf = (token: Token) => (token.level === 0 ? "auto" : undefined);

function prose(text: string, { answer, finder, inLink }: Context) {
  return answer ? answer.prose(text, finder.locate(text), inLink) : marked(text, finder.pass(text));
}

const hashtag: Renderer = ({ token }, context) => {
  const label = prose(token.markup, context);
  // An answer makes chips only of the tags that the vault knows.
  if (context.answer) return label;
  const open = () => void openPanel("tags", context.place.vault, token.content);
  return (
    <button class="md-tag" onClick={open}>
      {label}
    </button>
  );
};

const fence: Renderer = ({ token }, { finder, growingAt, place, answer }) => {
  const code = token.content.replace(/\n$/, "");
  const language = token.info.trim().split(/[\s{]/)[0]?.toLowerCase();
  const [first, end] = token.map ?? [0, 0];
  if (token.type === "fence") finder.enter([first + 1, end]);
  const passage = finder.passLines(code);
  const unfinished = growingAt !== undefined && end >= growingAt;
  const figures: Record<string, ComponentChildren> = {
    mermaid: <Diagram source={code} />,
    chart: <ChartBlock source={code} />,
    math: <Formula tex={code} display />,
  };
  // A model's block stays text: only a note of the vault runs a query.
  if (place.from && !place.docs && !answer) {
    figures[QUERY_LANGUAGE] = <QueryBlock vault={place.vault} query={code} />;
  }
  if (unfinished || !language || !Object.hasOwn(figures, language)) {
    return <Code code={code} language={language} passage={passage} />;
  }
  return whole(passage, figures[language], "div");
};

const formula: Renderer = ({ token }, { finder }) =>
  whole(
    finder.passLines(token.content),
    <Formula tex={token.content} display={token.type !== "math"} />,
    token.block ? "div" : "mark",
  );

const listItem: Renderer = ({ token, children }, context) => {
  const task = token.meta?.task;
  const content = renderAll(children, context);
  if (task === undefined) return <li>{content}</li>;
  const done = task === "x" || task === "X";
  const name = plainText(children.slice(0, 1)) || "Task";
  return (
    <li class={`md-task ${done || task === "-" ? "closed" : ""}`}>
      <input type="checkbox" disabled checked={done} aria-label={name} data-status={task} />
      {content}
    </li>
  );
};

const quote: Renderer = ({ token, children }, context) => {
  const kind = token.meta?.callout as CalloutKind | undefined;
  if (!kind)
    return <blockquote dir={directionOf(token)}>{renderAll(children, context)}</blockquote>;
  const title = children[0]?.token.content && renderAll(children.slice(0, 1), context);
  return (
    <Callout {...kind} title={title}>
      {renderAll(children.slice(1), context)}
    </Callout>
  );
};

const cell: Renderer = (piece, context) => {
  const header = piece.token.tag === "th" && piece.children[0]?.token.content;
  const style = { textAlign: alignmentOf(piece) || undefined };
  return h(header ? "th" : "td", { style }, renderAll(piece.children, context));
};

const footnoteName = (piece: Piece) => `^footnote ${Number(piece.token.meta?.id) + 1}`;

const RENDERERS: Record<string, Renderer> = {
  inline: ({ children }, context) => renderAll(children, context),
  text: ({ token }, context) => prose(token.content, context),
  text_special: ({ token }, { finder }) => whole(finder.pass(token.markup), token.content),
  // The docs are wrapped to a width, where a note's lines are as its writer broke them.
  softbreak: (_, { place }) => (place.docs?.trusted ? " " : <br />),
  hardbreak: () => <br />,
  hr: () => <hr />,
  code_inline: ({ token }, { finder }) => (
    <code>{marked(token.content, finder.pass(token.content))}</code>
  ),
  paragraph_open: ({ token, children }, context) => {
    const content = renderAll(children, context);
    if (token.hidden || !children[0]?.token.content) return content;
    const embeds = children[0].children.some((child) => child.token.type === "embed");
    return h(
      embeds ? "div" : "p",
      { dir: directionOf(token), class: embeds ? "md-block" : undefined },
      content,
    );
  },
  heading_open: ({ token, children }, context) =>
    h(
      token.tag,
      { dir: "auto", "data-part": partKey(plainText(children)) },
      renderAll(children, context),
    ),
  bullet_list_open: ({ token, children }, context) => (
    <ul dir={directionOf(token)}>{renderAll(children, context)}</ul>
  ),
  ordered_list_open: ({ token, children }, context) => (
    <ol dir={directionOf(token)} start={Number(token.attrGet("start") ?? 1)}>
      {renderAll(children, context)}
    </ol>
  ),
  list_item_open: listItem,
  blockquote_open: quote,
  table_open: (piece, context) => <Table piece={piece}>{renderAll(piece.children, context)}</Table>,
  th_open: cell,
  td_open: cell,
  fence,
  code_block: fence,
  math: formula,
  math_display: formula,
  math_block: formula,
  link_open: ({ token, children }, context) => {
    const label = renderAll(children, { ...context, inLink: true });
    context.finder.passAddress();
    return h(Link, { place: context.place, href: String(token.attrGet("href")), children: label });
  },
  image: ({ token, children }, { place, finder, inLink = false }) => {
    finder.pass(`![${token.content}`);
    finder.passAddress();
    const src = String(token.attrGet("src"));
    return <Image place={place} src={src} alt={plainText(children)} inLink={inLink} />;
  },
  wikilink: ({ token }, { place, finder }) => {
    const { label, ...destination } = readWikilink(token.content);
    // In a table the source has a backslash before the alias.
    const inPassage = finder.pass(token.markup) ?? finder.pass(token.markup.replace("|", "\\|"));
    return h(NoteLink, { place, ...destination, children: whole(inPassage, label) });
  },
  embed: ({ token }, { finder, embed }) =>
    whole(finder.pass(token.markup), embed(token.content), "div"),
  tag: hashtag,
  citation: ({ token }, { answer, finder }) => (
    <span class="md-cited">
      {answer?.cite(token.content, finder.locate(token.markup))}
      {token.markup.split("]")[1]}
    </span>
  ),
  comment: ({ token }, { finder }) => void finder.passLines(token.content),
  block_id: ({ token }) => <span data-part={token.markup} />,
  footnote_ref: (piece, { place }) => (
    <sup>
      <NoteLink place={place} target="" part={footnoteName(piece)}>
        {Number(piece.token.meta?.id) + 1}
      </NoteLink>
    </sup>
  ),
  footnote_block_open: ({ children }, context) => (
    <ol class="md-footnotes">{renderAll(children, context)}</ol>
  ),
  footnote_open: (piece, context) => (
    <li data-part={footnoteName(piece)}>{renderAll(piece.children, context)}</li>
  ),
  footnote_anchor: () => null,
};

const isHtml = (piece?: Piece) => piece?.token.type.startsWith("html_") === true;

/** For each piece of raw HTML that leaves a tag open, the index of the piece that closes it. */
function pairTags(pieces: Piece[]): Map<number, number> {
  const pairs = new Map<number, number>();
  const open = new Map<string, number[]>();
  pieces.forEach((piece, i) => {
    if (!isHtml(piece)) return;
    const html = piece.token.content.toLowerCase();
    const [, closing, tag = ""] = /^\s*<(\/?)([\w-]+)/.exec(html) ?? [];
    const waiting = open.get(tag) ?? [];
    open.set(tag, waiting);
    const opener = closing ? waiting.pop() : undefined;
    if (opener !== undefined) pairs.set(opener, i);
    else if (!closing && !html.includes(`</${tag}`)) waiting.push(i);
  });
  return pairs;
}

export function renderAll(pieces: Piece[], context: Context): ComponentChildren[] {
  const { place, finder, htmlDepth = 0 } = context;
  const closers = htmlDepth < DEEPEST && pieces.some(isHtml) ? pairTags(pieces) : undefined;
  const rendered: ComponentChildren[] = [];
  let next = 0;
  for (const [i, piece] of pieces.entries()) {
    if (i < next) continue;
    const { type, tag, map, content } = piece.token;
    if (map) finder.enter(map);
    if (isHtml(piece)) {
      const passage = finder.passLines(content);
      const end = closers?.get(i) ?? i;
      const inner = renderAll(pieces.slice(i + 1, end), { ...context, htmlDepth: htmlDepth + 1 });
      rendered.push(safeHtml(content, place, piece.token.block ? passage : undefined, inner));
      // A closing block may hold more than its tag.
      next = piece.token.block ? end : end + 1;
    } else {
      rendered.push(
        RENDERERS[type]
          ? RENDERERS[type](piece, context)
          : h(tag, null, renderAll(piece.children, context)),
      );
    }
  }
  return rendered;
}

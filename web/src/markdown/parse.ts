import markdownIt, { type MarkdownIt, type Token } from "markdown-it";
import footnotes from "markdown-it-footnote";
import marks from "markdown-it-mark";
import { blockSyntax } from "./blocks";
import { inlineSyntax } from "./inline";

export interface Piece {
  token: Token;
  children: Piece[];
}

/** What is nested deeper is drawn flat, so that no text can overflow the stack. */
export const DEEPEST = 60;

/** Of the rest of a bare ibid:// link, without the punctuation that ends its sentence. */
function appLinkLength(text: string, at: number): number {
  const rest = /\/\/[^\s<>()]*[^\s<>().,;:!?*_'"]/y;
  rest.lastIndex = at;
  return rest.exec(text)?.[0].length ?? 0;
}

function parser(answer: boolean): MarkdownIt {
  const md = markdownIt({ html: !answer, linkify: true });
  md.linkify.set({ fuzzyLink: false });
  md.linkify.add("ibid:", { validate: appLinkLength });
  // Escapes stay tokens of their own, so that each can be found again in the source.
  md.disable("text_join");
  // A model's "[1]: Plan.md" is a line to show, not the definition of a link.
  if (answer) md.disable("reference");
  else md.use(footnotes);
  return md.use(marks).use(blockSyntax, answer).use(inlineSyntax, answer);
}

const noteParser = parser(false);
const answerParser = parser(true);

function nest(tokens: Token[]): Piece[] {
  const top: Piece[] = [];
  const open = [top];
  for (const token of tokens) {
    if (token.nesting < 0) {
      open.pop();
      continue;
    }
    const piece = { token, children: nest(token.children ?? []) };
    open.at(-1)?.push(piece);
    if (token.nesting > 0) open.push(open.length < DEEPEST ? piece.children : (open.at(-1) ?? top));
  }
  return top;
}

/** The text as the parser counts its lines: no BOM, and one kind of line end. */
export function normalized(text: string): string {
  return text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
}

/** With `sources`, the numbers that may be cited, the text is read as a model's answer. */
export function parse(source: string, sources?: number[]): Piece[] {
  return nest((sources ? answerParser : noteParser).parse(source, { sources }));
}

/** What a reader sees of these pieces, without any formatting. */
export function plainText(pieces: Piece[]): string {
  return pieces
    .map(({ token, children }) => {
      if (children.length > 0) return plainText(children);
      // A copied table keeps its warnings.
      if (token.type === "citation" && token.content === "!") return token.markup;
      if (["citation", "comment", "block_id", "html_inline"].includes(token.type)) return "";
      if (token.type === "wikilink") return token.content.split("|").at(-1);
      if (token.type.endsWith("break")) return " ";
      return token.type === "tag" ? token.markup : token.content;
    })
    .join("");
}

// Headings and named blocks, which a link reaches with `#Heading` or `#^block`.
import { plainText, type Piece } from "./parse";

/** The same for a heading, its slug, and the way that a wikilink spells it. */
export function partKey(part: string): string {
  return part.startsWith("^") ? part : part.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

export function findPart(root: Element, part: string): Element | null {
  const named = `[data-part="${CSS.escape(partKey(part))}"]`;
  // An embed above it may have a part of the same name.
  const found = root.querySelector(`${named}:not(.md-embed *)`) ?? root.querySelector(named);
  return found?.tagName === "SPAN" ? found.parentElement : found;
}

const levelOf = ({ token }: Piece) => (token.type === "heading_open" ? Number(token.tag[1]) : 7);

function namedBlock(pieces: Piece[], name: string): Piece[] | undefined {
  for (const [i, piece] of pieces.entries()) {
    const inline = piece.children[0];
    const last = inline?.children.at(-1)?.token;
    if (last?.type === "block_id" && last.content === name) {
      // On a line of its own, the name belongs to the block above.
      return inline?.children.length === 1 ? pieces.slice(Math.max(0, i - 1), i) : [piece];
    }
    const inside = namedBlock(piece.children, name);
    if (inside) return inside;
  }
  return undefined;
}

/** A heading with its section, or a named block. */
export function onlyPart(pieces: Piece[], part: string): Piece[] | undefined {
  if (part.startsWith("^")) return namedBlock(pieces, part.slice(1));
  const heading = pieces.find(
    (piece) => levelOf(piece) < 7 && partKey(plainText(piece.children)) === partKey(part),
  );
  if (!heading) return undefined;
  const after = pieces.slice(pieces.indexOf(heading) + 1);
  const end = after.findIndex((piece) => levelOf(piece) <= levelOf(heading));
  return [heading, ...(end < 0 ? after : after.slice(0, end))];
}

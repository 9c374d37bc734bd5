// Scripts that are written without spaces have no word edges to look for.
const SPACED = String.raw`[[\p{L}\p{M}\p{N}_]--[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}]]`;
const EDGE = `(?:(?<!${SPACED})|(?!${SPACED}))`;

const literal = (word: string) => word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

/** Finds each of `words` where it stands whole, the longest first. */
export function wholeWords(words: string[], flags = ""): RegExp {
  const choices = words.filter(Boolean).sort((a, b) => b.length - a.length);
  return new RegExp(`${EDGE}(${choices.map(literal).join("|") || "(?!)"})${EDGE}`, `gv${flags}`);
}

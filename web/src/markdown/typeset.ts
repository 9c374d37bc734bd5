import katex from "katex";
import "katex/dist/katex.min.css";

/** Without `trust`, KaTeX writes no link, image or style that the formula asks for. */
export const typeset = (tex: string, displayMode: boolean) =>
  katex.renderToString(tex, { displayMode, trust: false, strict: false, maxSize: 20 });

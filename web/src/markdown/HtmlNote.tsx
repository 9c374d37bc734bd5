import { useMemo, useRef } from "preact/hooks";
import { safeHtml } from "./html";
import "./markdown.css";
import { textBefore, useReveal, type TextProps } from "./passage";

/** A saved web page in the app's own style. It runs nothing, and loads only from the vault. */
export function HtmlNote({ text, vault, from, highlight, heading }: TextProps) {
  const root = useRef<HTMLDivElement>(null);
  const content = useMemo(() => {
    const offset = (byte: number) => textBefore(text, byte).length;
    const passage = highlight && { from: offset(highlight.start), to: offset(highlight.end) };
    return safeHtml(text, { vault, from }, passage);
  }, [text, vault, from, highlight?.start, highlight?.end]);
  useReveal(root, highlight, heading);
  return (
    <div class="markdown" ref={root}>
      {content}
    </div>
  );
}

import { Copy } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useMemo, useState } from "preact/hooks";
import { IconButton } from "../ui/Button";
import { copyText } from "../ui/Toast";
import { marked, shifted, type Stretch } from "./passage";
import { useFetched } from "../ui/hooks";

const FOLD_ABOVE_LINES = 25;
const FOLDED_LINES = 15;
const MOST_COLOURED = 100_000;

type Highlighter = (typeof import("highlight.js/lib/common"))["default"];
let highlighter: Highlighter | undefined;
const loadHighlighter = async () =>
  (highlighter = (await import("highlight.js/lib/common")).default);

function coloured(code: string, language: string, passage?: Stretch): ComponentChildren {
  if (!highlighter?.getLanguage(language) || code.length > MOST_COLOURED) {
    return marked(code, passage);
  }
  const template = document.createElement("template");
  template.innerHTML = highlighter.highlight(code, { language, ignoreIllegals: true }).value;
  let offset = 0;
  const convert = (node: Node): ComponentChildren => {
    if (node instanceof Element) {
      return <span class={node.className}>{[...node.childNodes].map(convert)}</span>;
    }
    const text = node.textContent ?? "";
    offset += text.length;
    return marked(text, passage && shifted(passage, offset - text.length));
  };
  return [...template.content.childNodes].map(convert);
}

type Props = { code: string; language?: string; passage?: Stretch };

export function Code({ code, language = "", passage }: Props) {
  const [unfolded, setUnfolded] = useState(false);
  useFetched(async () => language && loadHighlighter(), [language]);
  const lines = code.split("\n");
  const folds = lines.length > FOLD_ABOVE_LINES && !passage;
  const shown = folds && !unfolded ? lines.slice(0, FOLDED_LINES).join("\n") : code;
  const content = useMemo(
    () => coloured(shown, language, passage),
    [shown, language, passage?.from, passage?.to, highlighter],
  );
  return (
    <div class="md-block md-code" dir="ltr">
      <pre tabIndex={0}>
        <code>{content}</code>
      </pre>
      <div class="md-tools">
        {language && <span>{language}</span>}
        <IconButton small icon={Copy} label="Copy code" onClick={() => void copyText(code)} />
      </div>
      {folds && (
        <button class="md-unfold" aria-expanded={unfolded} onClick={() => setUnfolded(!unfolded)}>
          {unfolded ? "Show less" : `Show ${lines.length - FOLDED_LINES} more lines`}
        </button>
      )}
    </div>
  );
}

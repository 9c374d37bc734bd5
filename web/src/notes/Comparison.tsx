import { unifiedMergeView } from "@codemirror/merge";
import { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { useEffect, useRef } from "preact/hooks";
import { editorLook } from "./editorLook";

export function Comparison({ theirs, mine }: { theirs: string; mine: string }) {
  const parent = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const extensions = [
      editorLook,
      EditorView.lineWrapping,
      EditorState.readOnly.of(true),
      EditorView.contentAttributes.of({ "aria-label": "Differences", tabindex: "0" }),
      unifiedMergeView({
        original: theirs,
        mergeControls: false,
        gutter: false,
        collapseUnchanged: { margin: 2 },
      }),
    ];
    const view = new EditorView({ parent: parent.current ?? undefined, doc: mine, extensions });
    return () => view.destroy();
  }, [theirs, mine]);
  return <div ref={parent} class="comparison" />;
}

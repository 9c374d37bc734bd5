import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { selectedText } from "../state/selection";
import { noteWantsFocus } from "../state/tabs";
import { selectionAnchor } from "./SelectionBar";

/** Reports what is selected in `root`, and keeps it painted when the focus moves on. */
function followSelection(root: HTMLElement) {
  const report = (range?: Range, text = "") => {
    selectedText.value = text;
    selectionAnchor.value = range
      ? { getBoundingClientRect: () => range.getBoundingClientRect(), contextElement: root }
      : null;
    CSS.highlights.delete("selected");
  };
  let kept: Range | undefined;
  const onChange = () => {
    const selection = getSelection();
    if (selection && root.contains(selection.anchorNode) && root.contains(document.activeElement)) {
      kept = selection.isCollapsed ? undefined : selection.getRangeAt(0).cloneRange();
      return report(kept, selection.toString());
    }
    selectionAnchor.value = null;
    if (kept) CSS.highlights.set("selected", new Highlight(kept));
  };
  document.addEventListener("selectionchange", onChange);
  return () => {
    document.removeEventListener("selectionchange", onChange);
    report();
  };
}

/** The properties of a view's scrolling element: it takes the focus and reports the selection. */
export function useReading(label: string) {
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => (ref.current ? followSelection(ref.current) : undefined), []);
  useLayoutEffect(() => {
    if (noteWantsFocus.value) ref.current?.focus({ preventScroll: true });
    noteWantsFocus.value = false;
  }, [noteWantsFocus.value]);
  return { ref, tabIndex: 0, role: "document", "aria-label": label } as const;
}

import { useLayoutEffect, useRef } from "preact/hooks";
import type { Row } from "../state/trees";
import { fileName, noteName } from "../ui/format";
import { isComposing } from "../ui/keys";
import { attempt } from "../ui/Toast";
import { rename } from "./actions";
import { renaming } from "./marking";

/** A row's name while it is typed. Enter or leaving it renames, and Escape does not. */
export function NameInput({ row }: { row: Row }) {
  const input = useRef<HTMLInputElement>(null);
  const state = useRef<"typing" | "sending" | "over">("typing");
  const shown = row.kind === "note" ? noteName(row.path) : fileName(row.path);
  const ending = fileName(row.path).slice(shown.length);

  useLayoutEffect(() => {
    // After the tree, which is given the focus when it is asked for.
    queueMicrotask(() => {
      const dot = row.kind === "note" && !ending ? shown.lastIndexOf(".") : -1;
      input.current?.focus();
      input.current?.setSelectionRange(0, dot > 0 ? dot : shown.length);
    });
    return () => void (state.current = "over");
  }, []);

  async function finish(how: "enter" | "leave" | "cancel") {
    const field = input.current;
    if (!field || state.current !== "typing") return;
    const tree = field.closest<HTMLElement>(".tree");
    const typed = field.value.trim();
    const name = typed.toLowerCase().endsWith(ending.toLowerCase()) ? typed : typed + ending;
    if (how !== "cancel" && typed && typed !== shown) {
      state.current = "sending";
      const done = await attempt(() => rename(row, name).then(() => true));
      state.current = "typing";
      if (!done && how === "enter") return;
    }
    state.current = "over";
    const focus = document.activeElement;
    if (how !== "leave" && (focus === field || focus === document.body)) tree?.focus();
    renaming.value = null;
  }

  const keepFromTree = (event: Event) => event.stopPropagation();
  return (
    <input
      ref={input}
      class="input tree-name"
      aria-label="New name"
      autocomplete="off"
      spellcheck={false}
      defaultValue={shown}
      onClick={keepFromTree}
      onContextMenu={keepFromTree}
      onBlur={() => document.hasFocus() && void finish("leave")}
      onKeyDown={(event) => {
        keepFromTree(event);
        if (isComposing(event)) return;
        if (event.key === "Enter") void finish("enter");
        if (event.key === "Escape") void finish("cancel");
      }}
    />
  );
}

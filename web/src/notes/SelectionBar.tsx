import { signal } from "@preact/signals";
import { Lightbulb, MessageSquareQuote } from "lucide-preact";
import { commands, keysOf } from "../shell/commands";
import { appState } from "../state/app";
import { selectedText } from "../state/selection";
import { Button, type Icon } from "../ui/Button";
import { useLasting } from "../ui/hooks";
import { Popover, type Anchor } from "../ui/Popover";

/** Where the selection is, while the user is at it. */
export const selectionAnchor = signal<Anchor | null>(null);

const pressing = signal(false);
addEventListener("pointerdown", ({ target }) => {
  pressing.value = !(target instanceof Element && target.closest(".selection-bar"));
});
for (const type of ["pointerup", "pointercancel"])
  addEventListener(type, () => (pressing.value = false));

export function SelectionBar() {
  const anchor = selectionAnchor.value;
  const wanted =
    Boolean(anchor && selectedText.value.trim()) && !pressing.value && appState.value.ai;
  if (!useLasting(wanted, 200) || !anchor) return null;
  const button = (name: "ask" | "explain", icon: Icon, label: string) => (
    <Button
      small
      kind="ghost"
      icon={icon}
      data-tip={keysOf(commands[name])}
      onMouseDown={(event) => event.preventDefault()}
      onClick={() => {
        selectionAnchor.value = null;
        commands[name].run();
      }}
    >
      {label}
    </Button>
  );
  return (
    <Popover
      anchor={anchor}
      placement="top"
      class="selection-bar"
      role="group"
      aria-label="Selection"
    >
      {button("ask", MessageSquareQuote, "Ask about this")}
      {button("explain", Lightbulb, "Explain")}
    </Popover>
  );
}

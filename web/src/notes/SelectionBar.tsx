import { signal } from "@preact/signals";
import { Lightbulb, ListChecks, MessageSquareQuote, PencilLine } from "lucide-preact";
import { canChangeSelection, makeTasks, rewriteSelection } from "../assistant/requests";
import { commands, keysOf, type Command } from "../shell/commands";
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
  const button = (command: Omit<Command, "label">, icon: Icon, label: string) => (
    <Button
      small
      kind="ghost"
      icon={icon}
      data-tip={keysOf({ ...command, label })}
      onMouseDown={(event) => event.preventDefault()}
      onClick={() => {
        selectionAnchor.value = null;
        command.run();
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
      {button(commands.ask, MessageSquareQuote, "Ask about this")}
      {button(commands.explain, Lightbulb, "Explain")}
      {canChangeSelection() && button({ run: rewriteSelection }, PencilLine, "Rewrite")}
      {canChangeSelection() && button({ run: makeTasks }, ListChecks, "Make tasks")}
    </Popover>
  );
}

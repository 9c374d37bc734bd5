// What a tab can hold besides a note, by the kind given to showView().
import type { ComponentType } from "preact";
import type { Icon } from "../ui/Button";

/** A pane's outermost element has the class `note-pane`. */
type View = { label: string; icon: Icon; Pane: ComponentType<{ vault: string }> };

export const views: Record<string, View | undefined> = {};

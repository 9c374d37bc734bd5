// What a tab can hold besides a note, by the kind given to showView().
import { ChartNoAxesGantt, Waypoints } from "lucide-preact";
import type { ComponentType } from "preact";
import { GraphView, TimelineView } from "../graph/open";
import type { Icon } from "../ui/Button";

/** A pane's outermost element has the class `note-pane`. */
type View = { label: string; icon: Icon; Pane: ComponentType<{ vault: string }> };

export const views: Record<string, View | undefined> = {
  graph: { label: "Graph", icon: Waypoints, Pane: GraphView },
  timeline: { label: "Timeline", icon: ChartNoAxesGantt, Pane: TimelineView },
};

// What a tab can hold besides a note, by the kind given to showView().
import { ChartNoAxesGantt, Table2, Waypoints } from "lucide-preact";
import type { ComponentType } from "preact";
import { CHANGES, ChangesView, DAY, DayView } from "../briefs/kinds";
import { GraphView, TimelineView } from "../graph/open";
import { QueryView } from "../queries/open";
import type { Icon } from "../ui/Button";

/** A pane's outermost element has the class `note-pane`. */
type View = { label: string; icon: Icon; Pane: ComponentType<{ vault: string }> };

export const views: Record<string, View | undefined> = {
  graph: { label: "Graph", icon: Waypoints, Pane: GraphView },
  query: { label: "Query", icon: Table2, Pane: QueryView },
  timeline: { label: "Timeline", icon: ChartNoAxesGantt, Pane: TimelineView },
  day: { label: "My day", icon: DAY.icon, Pane: DayView },
  changes: { label: "What changed", icon: CHANGES.icon, Pane: ChangesView },
};

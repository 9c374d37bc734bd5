// The column at the sidebar's edge: its panels, then the views that open in a tab.
import { CalendarDays, Files, Hash, Search, Shapes, Stethoscope, Users } from "lucide-preact";
import { sidebarView, type SidebarView } from "../state/panes";
import { hasView } from "../state/preferences";
import { IconButton, type Icon } from "../ui/Button";
import { buttonFor, commands } from "./commands";
import { views } from "./views";

export const PANELS: Record<SidebarView, { icon: Icon; title: string; label?: string }> = {
  files: { icon: Files, title: "Files" },
  search: { icon: Search, title: "Search", label: commands.search.label },
  people: { icon: Users, title: "People" },
  tags: { icon: Hash, title: "Tags" },
  topics: { icon: Shapes, title: "Topics" },
  calendar: { icon: CalendarDays, title: "Calendar" },
  problems: { icon: Stethoscope, title: "Problems" },
};
const IN_A_TAB = ["graph", "timeline", "query", "day", "changes"] as const;

function panelButton(view: SidebarView) {
  const { icon, title, label = title } = PANELS[view];
  return (
    <IconButton
      key={view}
      icon={icon}
      {...buttonFor(commands[view])}
      label={label}
      aria-pressed={view === sidebarView.value}
    />
  );
}

function viewButton(kind: (typeof IN_A_TAB)[number]) {
  const view = views[kind];
  return view && <IconButton key={kind} icon={view.icon} {...buttonFor(commands[kind])} />;
}

export function Rail() {
  return (
    <div class="rail" data-tips-beside>
      {(Object.keys(PANELS) as SidebarView[]).filter(hasView).map(panelButton)}
      <hr />
      {IN_A_TAB.map(viewButton)}
    </div>
  );
}

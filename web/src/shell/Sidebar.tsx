import {
  BookOpen,
  ChevronsDownUp,
  Ellipsis,
  FolderOpen,
  FolderPlus,
  Keyboard,
  ListFilter,
  PanelLeft,
  Settings,
  SquarePen,
  SquareTerminal,
  Undo2,
} from "lucide-preact";
import { useEffect } from "preact/hooks";
import { Pinned } from "../files/Pinned";
import { SearchView } from "../palette/SearchView";
import { VaultProgress } from "../setup/VaultProgress";
import { vaults } from "../state/app";
import { setSidebar, sidebarView, sidebarWidth, type SidebarView } from "../state/panes";
import { hasView } from "../state/preferences";
import { narrow } from "../state/theme";
import { reviewCount, reviewOnly } from "../state/trees";
import { IconButton, type Icon } from "../ui/Button";
import { count } from "../ui/format";
import { MenuButton } from "../ui/Menu";
import { buttonFor, commands, keysOf, type Command } from "./commands";
import { FileTree } from "./FileTree";
import { Panel } from "./parts";
import { PANELS, Rail } from "./Rail";
import { Splitter } from "./Splitter";

const item = (command: Command, icon: Icon) => ({ ...command, icon, hint: keysOf(command) });

function ReviewFilter() {
  const waiting = reviewCount.value;
  if (!waiting && !reviewOnly.value) return null;
  return (
    <button
      class="review-filter"
      aria-pressed={reviewOnly.value}
      onClick={() => (reviewOnly.value = !reviewOnly.value)}
    >
      <ListFilter size={14} aria-hidden />
      <span class="grow truncate">
        {waiting ? `${count(waiting, "answer")} to review` : "Nothing to review"}
      </span>
      <span class="muted">{reviewOnly.value ? "Show all" : "Filter"}</span>
    </button>
  );
}

function VaultCards() {
  return (
    <div class="vault-cards">
      {vaults.value.map((vault) => (
        <VaultProgress key={vault.id} vault={vault} named={vaults.value.length > 1} />
      ))}
    </div>
  );
}

function View({ view }: { view: SidebarView }) {
  if (view === "search") return <SearchView />;
  if (view !== "files") return <Panel name={view} />;
  return (
    <>
      <Pinned />
      <ReviewFilter />
      <FileTree />
    </>
  );
}

export function Sidebar() {
  const shown = sidebarView.value;
  const offered = Object.keys(PANELS).filter(hasView);
  // A panel closes when it is switched off, but a click on a tag still opens it.
  useEffect(() => {
    if (!hasView(sidebarView.peek())) sidebarView.value = "files";
  }, [offered.length]);
  const menu = [
    item(commands.newNote, SquarePen),
    item(commands.newFolder, FolderPlus),
    item(commands.addFolder, FolderOpen),
    item(commands.foldAll, ChevronsDownUp),
    item(commands.review, ListFilter),
    item(commands.deleted, Undo2),
    "separator" as const,
    item(commands.palette, SquareTerminal),
    item(commands.shortcuts, Keyboard),
    item(commands.help, BookOpen),
    item(commands.settings, Settings),
  ];
  return (
    <nav
      class="sidebar"
      aria-label="Notes"
      onKeyDown={(event) => event.key === "Escape" && narrow.value && setSidebar(false)}
    >
      <div class="sidebar-bar">
        <IconButton icon={PanelLeft} {...buttonFor(commands.sidebar)} label="Hide the sidebar" />
        <h2 class="grow truncate">{PANELS[shown].title}</h2>
        <IconButton icon={SquarePen} {...buttonFor(commands.newNote)} />
        <MenuButton icon={Ellipsis} label="Folders and settings" items={menu} />
      </div>
      <Rail />
      <div class="sidebar-view">
        <View view={shown} />
        <VaultCards />
      </div>
      {!narrow.value && (
        <Splitter
          label="Width of the sidebar"
          edge="right"
          size={sidebarWidth}
          least={220}
          most={560}
        />
      )}
    </nav>
  );
}

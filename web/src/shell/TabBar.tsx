import { MessageSquare, PanelLeft, PictureInPicture2, Plus, X } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { vaultById, vaults } from "../state/app";
import { chatOpen, detached, showChat } from "../state/dock";
import { documentOf } from "../state/documents";
import { sidebarShown } from "../state/panes";
import {
  activate,
  activeTab,
  activeView,
  closeTab,
  closeView,
  moveTab,
  tabs,
  viewTabs,
  type Tab,
  type ViewTab,
} from "../state/tabs";
import { IconButton } from "../ui/Button";
import { fileName, folderOf, noteName } from "../ui/format";
import { Menu } from "../ui/Menu";
import { buttonFor, commands, keysOf } from "./commands";
import { contextAnchor, dragNote, noteItems } from "./noteMenu";
import { views } from "./views";

const TAB_DRAG_TYPE = "application/x-ibid-tab";

/** A name that many folders share says little without its folder's. */
function tabName(path: string) {
  const name = noteName(path);
  const folder = fileName(folderOf(path));
  return folder && /^_?(index|readme)\b/i.test(name) ? `${folder}/${name}` : name;
}

function useInViewWhile(selected: boolean) {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (selected) element.current?.scrollIntoView({ inline: "nearest", block: "nearest" });
  }, [selected]);
  return element;
}

function CloseMark({ close }: { close: () => unknown }) {
  const onClick = (event: Event) => {
    event.stopPropagation();
    void close();
  };
  return (
    <span class="tab-close" aria-hidden onClick={onClick}>
      <X size={13} />
    </span>
  );
}

function TabOfView({ view, selected }: { view: ViewTab; selected: boolean }) {
  const { label = view.kind, icon: Glyph } = views[view.kind] ?? {};
  const element = useInViewWhile(selected);
  return (
    <div
      ref={element}
      class="tab view-tab"
      role="tab"
      aria-selected={selected}
      tabIndex={selected ? 0 : -1}
      onClick={() => activate(view)}
      onAuxClick={(event) => event.button === 1 && closeView(view)}
      onKeyDown={(event) => event.key === "Delete" && closeView(view)}
    >
      {Glyph && <Glyph size={14} aria-hidden />}
      <span class="truncate">
        {vaults.value.length > 1 ? `${label} of ${vaultById(view.vault)?.name}` : label}
      </span>
      <CloseMark close={() => closeView(view)} />
    </div>
  );
}

function NoteTab({ tab, selected }: { tab: Tab; selected: boolean }) {
  const [menu, setMenu] = useState<ReturnType<typeof contextAnchor> | null>(null);
  const element = useInViewWhile(selected);
  const open = documentOf(tab.note);
  const name = tabName(tab.note.path);
  const others = tabs.value.filter((one) => one !== tab);
  const items = [
    { label: "Close", hint: keysOf(commands.closeTab), run: () => closeTab(tab) },
    {
      label: "Close the others",
      disabled: !others.length,
      run: () => Promise.all(others.map((one) => closeTab(one))),
    },
  ];
  return (
    <>
      <div
        ref={element}
        class="tab"
        role="tab"
        aria-selected={selected}
        tabIndex={selected ? 0 : -1}
        data-tip={tab.note.path}
        draggable
        onClick={() => activate(tab)}
        onAuxClick={(event) => event.button === 1 && closeTab(tab)}
        onKeyDown={(event) => event.key === "Delete" && closeTab(tab)}
        onContextMenu={(event) => setMenu(contextAnchor(event, event.currentTarget))}
        onDragStart={(event) => {
          dragNote(event, tab.note);
          event.dataTransfer?.setData(TAB_DRAG_TYPE, tab.id);
        }}
        onDragOver={(event) =>
          event.dataTransfer?.types.includes(TAB_DRAG_TYPE) && event.preventDefault()
        }
        onDrop={(event) =>
          moveTab(event.dataTransfer?.getData(TAB_DRAG_TYPE) ?? "", tabs.value.indexOf(tab))
        }
      >
        {open.trouble.value && <span class="dot tone-warning" role="img" aria-label="Not saved" />}
        <span class="truncate">{name}</span>
        <CloseMark close={() => closeTab(tab)} />
      </div>
      {menu && (
        <Menu
          anchor={menu}
          label={name}
          items={[...items, "separator", ...noteItems(tab.note)]}
          onClose={() => setMenu(null)}
        />
      )}
    </>
  );
}

function stepThroughTabs(event: KeyboardEvent) {
  const all = [...(event.currentTarget as Element).querySelectorAll<HTMLElement>("[role=tab]")];
  const at = all.findIndex((tab) => tab === event.target);
  const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
  if (to === undefined) return;
  event.preventDefault();
  all.at(to % all.length)?.focus();
  all.at(to % all.length)?.click();
}

export function TabBar({ chatTab, chatInFront }: { chatTab: boolean; chatInFront: boolean }) {
  const chatButton = detached.value
    ? { icon: PictureInPicture2, label: "Bring the chat back" }
    : { icon: MessageSquare, label: chatOpen.value ? "Hide the chat" : "Show the chat" };
  return (
    <div class="tab-bar">
      {!sidebarShown.value && (
        <IconButton icon={PanelLeft} {...buttonFor(commands.sidebar)} label="Show the sidebar" />
      )}
      {(chatTab || tabs.value.length + viewTabs.value.length > 0) && (
        <div class="tabs" role="tablist" aria-label="Open notes" onKeyDown={stepThroughTabs}>
          {chatTab && (
            <div
              class="tab chat-tab"
              role="tab"
              aria-selected={chatInFront}
              tabIndex={chatInFront ? 0 : -1}
              onClick={showChat}
            >
              <MessageSquare size={14} aria-hidden />
              Chat
            </div>
          )}
          {viewTabs.value.map((view) => (
            <TabOfView
              key={view.id}
              view={view}
              selected={!chatInFront && view === activeView.value}
            />
          ))}
          {tabs.value.map((tab) => (
            <NoteTab key={tab.id} tab={tab} selected={!chatInFront && tab === activeTab.value} />
          ))}
        </div>
      )}
      <IconButton icon={Plus} {...buttonFor(commands.newTab)} />
      <span class="grow" />
      {!chatTab && <IconButton {...buttonFor(commands.toggleChat)} {...chatButton} />}
    </div>
  );
}

import { NotePane } from "../notes/NotePane";
import { chatInFront, chatOpen, chatSharesMainPane, detached, dock } from "../state/dock";
import { chatHeight, chatWidth, setSidebar, sidebarShown, sidebarWidth } from "../state/panes";
import { activeTab, activeView } from "../state/tabs";
import { narrow } from "../state/theme";
import { commands, keysOf } from "./commands";
import { ChatPanel } from "./parts";
import { Sidebar } from "./Sidebar";
import { Splitter } from "./Splitter";
import { TabBar } from "./TabBar";
import { views } from "./views";

function MainPane() {
  if (activeTab.value) return <NotePane tab={activeTab.value} />;
  const view = activeView.value;
  const Pane = view && views[view.kind]?.Pane;
  return Pane ? <Pane key={view.id} vault={view.vault} /> : <NoNote />;
}

function NoNote() {
  const { switcher, search, newNote, chat, palette } = commands;
  return (
    <div class="note-pane no-note">
      <h1>No note is open</h1>
      {[switcher, search, newNote, chat, palette].map((command) => (
        <button onClick={command.run}>
          {command.label}
          <kbd>{keysOf(command)}</kbd>
        </button>
      ))}
    </div>
  );
}

export function Workspace() {
  const tab = activeTab.value ?? activeView.value;
  const place = chatSharesMainPane() ? "main" : dock.value;
  const docked = chatOpen.value && !detached.value;
  const inFront = docked && place === "main" && (chatInFront.value || !tab);
  const beside = docked && place !== "main";
  const covered = narrow.value && sidebarShown.value;
  const sizes = {
    "--sidebar-width": `${sidebarWidth.value}px`,
    "--chat-width": `${chatWidth.value}px`,
    "--chat-height": `${chatHeight.value}px`,
  };
  return (
    <div class="workspace" style={sizes}>
      {sidebarShown.value && <Sidebar />}
      {covered && <div class="scrim" onClick={() => setSidebar(false)} />}
      <main class="panes" data-chat={beside ? place : "main"} inert={covered}>
        <TabBar chatTab={docked && place === "main"} chatInFront={inFront} />
        {!inFront && <MainPane />}
        {(beside || inFront) && (
          <div class="chat-pane">
            {place === "right" && (
              <Splitter
                label="Width of the chat"
                edge="left"
                size={chatWidth}
                least={320}
                most={900}
              />
            )}
            {place === "bottom" && (
              <Splitter
                label="Height of the chat"
                edge="top"
                size={chatHeight}
                least={220}
                most={900}
              />
            )}
            <ChatPanel />
          </div>
        )}
      </main>
    </div>
  );
}

// Everything that the palette lists and a shortcut can do.
import {
  canChangeSelection,
  CARD_KEYS,
  goToCard,
  makeTasks,
  openMemory,
  rewriteSelection,
} from "../assistant/requests";
import { isPinned, openFileDialog, remove, setPinned } from "../files/actions";
import { startRenaming } from "../files/marking";
import { showGraph, showTimeline, toggleRelated } from "../graph/open";
import { openHelp } from "../help/open";
import { openQuery } from "../queries/actions";
import { newNote, setAi } from "../state/actions";
import { appState, currentVault } from "../state/app";
import { openSettings } from "../state/bridge";
import {
  chatOpen,
  detachChat,
  detached,
  dock,
  dockChat,
  requestChat,
  showChat,
} from "../state/dock";
import {
  chooseFolder,
  focusSidebar,
  openDialog,
  setSidebar,
  sidebarShown,
  sidebarView,
} from "../state/panes";
import { askAboutSelection, explainSelection, selectedText } from "../state/selection";
import * as tabs from "../state/tabs";
import { setPreference } from "../state/preferences";
import { narrow } from "../state/theme";
import { foldAll, reviewOnly } from "../state/trees";
import { attempt, copyText } from "../ui/Toast";
import { shortcutOf, shortcutText } from "./shortcuts";

export type Command = { label: string; run: () => unknown; keys?: string; when?: () => unknown };

const palette =
  (start: string, newTab = false) =>
  () =>
    openDialog({ kind: "palette", start, newTab });
const hasTab = () => tabs.activeTab.value;
const hasAnyTab = () => tabs.activeTab.value ?? tabs.activeView.value;
const hasSelection = () => selectedText.value;
const onTab = (run: (tab: tabs.Tab) => unknown) => ({
  when: hasTab,
  run: () => tabs.activeTab.value && run(tabs.activeTab.value),
});

const onVault = (run: (vault: string) => unknown) => ({
  when: () => currentVault.value,
  run: () => currentVault.value && run(currentVault.value.id),
});

function toggleSidebar() {
  if (narrow.value && !sidebarShown.value) focusSidebar(sidebarView.value);
  else setSidebar(!sidebarShown.value);
}

function toggleChat() {
  if (detached.value) dockChat(dock.value);
  else if (chatOpen.value) chatOpen.value = false;
  else showChat();
}

function showAnswersToReview() {
  reviewOnly.value = true;
  focusSidebar("files");
}

const table = {
  switcher: { label: "Open a note", keys: "Mod+O", run: palette("") },
  palette: { label: "Show all commands", keys: "Mod+K", run: palette(">") },
  search: { label: "Search the notes", keys: "Mod+Shift+F", run: () => focusSidebar("search") },
  chat: { label: "Go to the chat", keys: "Mod+J", run: () => requestChat({ kind: "focus" }) },
  newChat: { label: "New chat", keys: "Alt+C", run: () => requestChat({ kind: "new" }) },
  history: {
    label: "Show earlier chats",
    keys: "Alt+H",
    run: () => requestChat({ kind: "history" }),
  },
  newNote: { label: "New note", keys: "Alt+N", run: newNote },
  edit: {
    label: "Switch between reading and editing",
    keys: "Mod+E",
    ...onTab(tabs.toggleEditing),
  },
  save: { label: "Save now", keys: "Mod+S", ...onTab(() => tabs.activeDocument.value?.save()) },
  ask: {
    label: "Ask about the selection",
    keys: "Alt+A",
    when: hasSelection,
    run: askAboutSelection,
  },
  explain: {
    label: "Explain the selection",
    keys: "Alt+X",
    when: hasSelection,
    run: explainSelection,
  },
  rewrite: { label: "Rewrite the selection", when: canChangeSelection, run: rewriteSelection },
  makeTasks: { label: "Make tasks from the selection", when: canChangeSelection, run: makeTasks },
  card: { label: "Go to the request that waits for you", keys: CARD_KEYS, run: goToCard },
  memory: { label: "Open the assistant’s memory", run: () => openMemory() },
  addToChat: {
    label: "Add this note to the chat",
    ...onTab(({ note }) => requestChat({ kind: "notes", notes: [note] })),
  },
  copyPath: { label: "Copy this note's path", ...onTab(({ note }) => copyText(note.path)) },
  rename: { label: "Rename this note", ...onTab(({ note }) => startRenaming(note)) },
  move: {
    label: "Move this note to a folder",
    ...onTab(({ note }) => openFileDialog({ kind: "move", vault: note.vault, paths: [note.path] })),
  },
  pin: {
    label: "Pin or unpin this note",
    ...onTab(({ note }) => setPinned(note, !isPinned(note))),
  },
  remove: { label: "Delete this note", ...onTab(({ note }) => remove(note.vault, [note.path])) },
  newFolder: {
    label: "New folder",
    ...onVault((vault) => openFileDialog({ kind: "folder", vault, folder: "" })),
  },
  deleted: {
    label: "Recently deleted",
    ...onVault((vault) => openFileDialog({ kind: "deleted", vault })),
  },
  files: { label: "Go to the file tree", keys: "Alt+L", run: () => focusSidebar("files") },
  people: { label: "Show the people", run: () => focusSidebar("people") },
  tags: { label: "Show the tags", run: () => focusSidebar("tags") },
  topics: { label: "Show the topics", run: () => focusSidebar("topics") },
  calendar: { label: "Show the calendar", run: () => focusSidebar("calendar") },
  day: { label: "Brief me on my day", ...onVault((vault) => tabs.showView("day", vault)) },
  changes: {
    label: "What changed this week",
    ...onVault((vault) => tabs.showView("changes", vault)),
  },
  graph: { label: "Show the graph", keys: "Alt+G", ...onVault(showGraph) },
  around: {
    label: "Show the graph around this note",
    keys: "Alt+Shift+G",
    ...onTab(({ note }) => showGraph(note.vault, note.path)),
  },
  timeline: { label: "Show the timeline", ...onVault(showTimeline) },
  query: { label: "Query the notes", keys: "Alt+Q", ...onVault((vault) => openQuery(vault)) },
  related: { label: "Show or hide related notes", keys: "Alt+O", ...onTab(toggleRelated) },
  problems: { label: "Show the problems", run: () => focusSidebar("problems") },
  note: {
    label: "Go to the note",
    keys: "Alt+M",
    ...onTab(({ note }) => tabs.showNote(note, { focus: true })),
  },
  newTab: { label: "Open a note in a new tab", keys: "Alt+T", run: palette("", true) },
  closeTab: { label: "Close the tab", keys: "Alt+W", when: hasAnyTab, run: tabs.closeActiveTab },
  reopenTab: { label: "Reopen the last closed tab", keys: "Alt+Shift+W", run: tabs.reopenTab },
  nextTab: { label: "Next tab", keys: "Alt+]", when: hasAnyTab, run: () => tabs.cycleTabs(1) },
  previousTab: {
    label: "Previous tab",
    keys: "Alt+[",
    when: hasAnyTab,
    run: () => tabs.cycleTabs(-1),
  },
  back: { label: "Go back", keys: "Alt+,", ...onTab(() => tabs.travel("back")) },
  forward: { label: "Go forward", keys: "Alt+.", ...onTab(() => tabs.travel("forward")) },
  review: { label: "Show saved answers to review", run: showAnswersToReview },
  foldAll: { label: "Collapse all folders", run: foldAll },
  sidebar: {
    label: "Show or hide the sidebar",
    keys: "Mod+\\",
    run: toggleSidebar,
  },
  toggleChat: { label: "Show or hide the chat", keys: "Mod+Shift+\\", run: toggleChat },
  dockRight: { label: "Chat: dock right", run: () => dockChat("right") },
  dockBottom: { label: "Chat: dock at the bottom", run: () => dockChat("bottom") },
  dockMain: { label: "Chat: open in the main pane", run: () => dockChat("main") },
  detach: { label: "Chat: open in its own window", when: () => !detached.value, run: detachChat },
  light: { label: "Theme: light", run: () => setPreference("theme", "light") },
  dark: { label: "Theme: dark", run: () => setPreference("theme", "dark") },
  system: { label: "Theme: follow the system", run: () => setPreference("theme", "system") },
  addFolder: { label: "Add a folder of notes", run: () => chooseFolder() },
  models: { label: "Choose a model", run: () => openSettings("models") },
  aiOff: { label: "Turn AI off", when: () => appState.value.ai, run: () => setAi(false) },
  aiOn: { label: "Turn AI on", when: () => !appState.value.ai, run: () => setAi(true) },
  help: { label: "Help", keys: "F1", run: () => openHelp() },
  shortcuts: { label: "Keyboard shortcuts", run: () => openSettings("shortcuts") },
  settings: { label: "Settings", keys: "Mod+,", run: () => openSettings() },
} satisfies Record<string, Command>;

export const commands: Record<keyof typeof table, Command> = table;
export const available = (command: Command) => !command.when || Boolean(command.when());
export const keysOf = ({ keys }: Command) => keys && shortcutText(keys);

/** The attributes of an icon button that runs `command`. */
export const buttonFor = (command: Command) => ({
  label: command.label,
  shortcut: keysOf(command),
  onClick: () => void attempt(command.run),
});

export function listenForShortcuts() {
  const onKeyDown = (event: KeyboardEvent) => {
    const keys = shortcutOf(event);
    const command = keys && Object.values(commands).find((one) => one.keys === keys);
    if (!command) return;
    event.preventDefault();
    event.stopPropagation();
    const covered = document.querySelector("dialog[open]:not(.palette)");
    if (!covered && available(command)) void attempt(command.run);
  };
  addEventListener("keydown", onKeyDown, { capture: true });
}

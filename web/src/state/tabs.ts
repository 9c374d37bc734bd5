// The row of tabs: views of a whole vault, then notes. Each is in at most one tab.
import { batch, computed, signal } from "@preact/signals";
import type { NoteRef } from "../api/types";
import { currentVaultId, vaultById } from "./app";
import type { OpenOptions } from "./bridge";
import { chatInFront } from "./dock";
import { documentOf, keyOf } from "./documents";
import { remembered } from "./layout";
import { drawerOpen } from "./panes";
import { preference } from "./preferences";

const HISTORY_LENGTH = 30;

export type Tab = {
  id: string;
  note: NoteRef;
  editing: boolean;
  back: NoteRef[];
  forward: NoteRef[];
};

/** A tab that holds no note. shell/views.ts says what each kind looks like. */
export type ViewTab = { id: string; kind: string; vault: string };

const allViews = remembered<ViewTab[]>("viewTabs", []);
const allTabs = remembered<Tab[]>("tabs", []);
const activeId = remembered<string | null>("activeTab", null);
const closed: NoteRef[] = [];

export const tabs = computed(() => allTabs.value.filter((tab) => vaultById(tab.note.vault)));
export const viewTabs = computed(() => allViews.value.filter((view) => vaultById(view.vault)));
export const activeView = computed(
  () =>
    viewTabs.value.find((view) => view.id === activeId.value) ??
    (tabs.value.length ? undefined : viewTabs.value.at(-1)),
);
/** Nothing while a view is in front. */
export const activeTab = computed(() =>
  activeView.value
    ? undefined
    : (tabs.value.find((tab) => tab.id === activeId.value) ?? tabs.value[0]),
);
export const activeDocument = computed(() => activeTab.value && documentOf(activeTab.value.note));

/** The place in the active note that was asked for. */
const wanted = signal<Pick<OpenOptions, "span" | "heading"> | null>(null);
/** That place, unless it is a span of another version of the note, whose bytes mean nothing. */
export const target = computed(() => {
  const span = wanted.value?.span;
  return span && span.hash !== activeDocument.value?.note.value?.hash ? null : wanted.value;
});
/** Set while the active note or view should take the focus as soon as it is drawn. */
export const noteWantsFocus = signal(false);

const tabWith = (note: NoteRef) => tabs.value.find((tab) => keyOf(tab.note) === keyOf(note));

function update(tab: Tab, change: Partial<Tab>) {
  allTabs.value = tabs.value.map((one) => (one.id === tab.id ? { ...one, ...change } : one));
}

export function activate(tab: Tab | ViewTab) {
  batch(() => {
    activeId.value = tab.id;
    currentVaultId.value = "note" in tab ? tab.note.vault : tab.vault;
    wanted.value = null;
    chatInFront.value = drawerOpen.value = false;
  });
}

export function showView(kind: string, vault: string) {
  const view = { id: `${kind} ${vault}`, kind, vault };
  batch(() => {
    if (!viewTabs.value.some(({ id }) => id === view.id))
      allViews.value = [...viewTabs.value, view];
    activate(view);
    noteWantsFocus.value = true;
  });
}

export function closeView({ id }: ViewTab) {
  allViews.value = viewTabs.value.filter((view) => view.id !== id);
}

export type ShowOptions = OpenOptions & { editing?: boolean; focus?: boolean };

export function showNote({ vault, path }: NoteRef, options: ShowOptions = {}) {
  const { span, heading, newTab, editing, focus } = options;
  const note = { vault, path };
  const current = activeTab.value;
  batch(() => {
    let tab = tabWith(note);
    const edits =
      preference("open-notes") === "editing" && /\.md$/i.test(path) && !span && !heading;
    // A tab with unsaved text keeps its note, so that a failure to save is never out of sight.
    if (!tab && current && !newTab && documentOf(current.note).draft.value === null) {
      const back = [...current.back, current.note].slice(-HISTORY_LENGTH);
      tab = { ...current, note, back, forward: [], editing: edits || (current.editing && !span) };
      update(current, tab);
    } else if (!tab) {
      tab = { id: crypto.randomUUID(), note, editing: edits, back: [], forward: [] };
      allTabs.value = tabs.value.toSpliced(current ? tabs.value.indexOf(current) + 1 : 0, 0, tab);
    }
    if (editing) update(tab, { editing });
    activate(tab);
    if (span || heading) wanted.value = { span, heading };
    noteWantsFocus.value = focus ?? false;
  });
}

/** Saves the tab's note. If that fails, brings the tab forward, where the reason is shown. */
async function mayLeave(tab: Tab) {
  const open = documentOf(tab.note);
  if (open.draft.value === null || (await open.save())) return true;
  activate(tab);
  return false;
}

export async function closeTab(tab: Tab, { focus } = { focus: true }) {
  if (!(await mayLeave(tab))) return;
  const at = tabs.value.findIndex((one) => one.id === tab.id);
  if (at < 0) return;
  const wasActive = activeTab.value?.id === tab.id;
  closed.push(tab.note);
  batch(() => {
    allTabs.value = tabs.value.toSpliced(at, 1);
    const neighbour = tabs.value[at] ?? tabs.value[at - 1];
    if (wasActive && neighbour) showNote(neighbour.note, { focus });
  });
}

export async function closeActiveTab() {
  if (activeView.value) closeView(activeView.value);
  else if (activeTab.value) await closeTab(activeTab.value);
}

export function reopenTab() {
  const note = closed.pop();
  if (note) showNote(note, { newTab: true, focus: true });
}

export function moveTab(id: string, to: number) {
  const moved = tabs.value.find((tab) => tab.id === id);
  if (moved) allTabs.value = tabs.value.filter((tab) => tab !== moved).toSpliced(to, 0, moved);
}

/** After files were renamed. A tab that was left on a new name gives way to the one that has it. */
export function moveTabs(moved: (note: NoteRef) => NoteRef) {
  const goes = (tab: Tab) => moved(tab.note).path !== tab.note.path;
  const taken = new Set(allTabs.value.filter(goes).map((tab) => keyOf(moved(tab.note))));
  allTabs.value = allTabs.value
    .filter((tab) => goes(tab) || !taken.has(keyOf(tab.note)))
    .map((tab) => ({
      ...tab,
      note: goes(tab) ? moved(tab.note) : tab.note,
      back: tab.back.map(moved),
      forward: tab.forward.map(moved),
    }));
  closed.splice(0, closed.length, ...closed.map(moved));
}

export function cycleTabs(step: 1 | -1) {
  const all = [...viewTabs.value, ...tabs.value];
  const at = all.findIndex((tab) => tab === (activeView.value ?? activeTab.value));
  const next = all.at((at + step) % all.length);
  if (next && "note" in next) showNote(next.note, { focus: true });
  else if (next) showView(next.kind, next.vault);
}

export async function travel(way: "back" | "forward") {
  const tab = activeTab.value;
  const note = tab?.[way].at(-1);
  if (!tab || !note || !(await mayLeave(tab))) return;
  const other = way === "back" ? "forward" : "back";
  batch(() => {
    const left = tabWith(note) ? {} : { note, [other]: [...tab[other], tab.note] };
    update(tab, { ...left, [way]: tab[way].slice(0, -1) });
    showNote(note, { focus: true });
  });
}

export async function toggleEditing() {
  const tab = activeTab.value;
  if (!tab || !(await mayLeave(tab))) return;
  update(tab, { editing: !tab.editing });
  noteWantsFocus.value = true;
}

// The main window's end of the bridge to the chat.
import { effect } from "@preact/signals";
import { followMoves } from "../files/follow";
import { shareMarks } from "../files/marking";
import * as bridge from "../state/bridge";
import { keepOnly, keyOf, unsavedDocuments } from "../state/documents";
import { openDialog, showInPanel } from "../state/panes";
import { selectedText } from "../state/selection";
import { activeDocument, showNote, tabs } from "../state/tabs";
import { unfoldTo } from "../state/trees";
import { noteName } from "../ui/format";

function announceActiveNote() {
  const open = activeDocument.value;
  const now = open && { ...open.ref, title: open.note.value?.title ?? noteName(open.ref.path) };
  const before = bridge.activeNote.peek();
  document.title = now ? `${now.title} · ibid` : "ibid";
  if (now && before && keyOf(now) === keyOf(before) && now.title === before.title) return;
  bridge.activeNote.value = now ?? null;
  if (now) bridge.lastNote.value = now;
}

export function serveBridge() {
  bridge.openNote.serve((note, options) => {
    // A link that was followed goes away with its note, and would take the focus with it.
    const focus = Boolean(document.activeElement?.closest(".note-pane"));
    return void showNote(note, { ...options, focus });
  });
  bridge.openSettings.serve((section = "general") => openDialog({ kind: "settings", section }));
  bridge.openPanel.serve((...place) => void showInPanel(...place));
  bridge.openContext.serve(() => {
    const open = activeDocument.value;
    const selection = selectedText.value || undefined;
    return open && { ...open.ref, unsaved: open.draft.value ?? undefined, selection };
  });
  bridge.flushEditor.serve(async () => {
    await Promise.all(unsavedDocuments().map((one) => one.save()));
    if (activeDocument.value?.trouble.value) {
      throw new Error("The open note has changes that could not be saved. Settle those first.");
    }
    return undefined;
  });

  followMoves();
  shareMarks();
  effect(announceActiveNote);
  effect(() => keepOnly(tabs.value.map((tab) => tab.note)));
  activeDocument.subscribe((open) => {
    selectedText.value = "";
    if (open) unfoldTo(open.ref);
  });
}

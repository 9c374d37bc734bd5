// What the rest of the app can ask of the assistant. It loads none of the chat's code.
import { signal } from "@preact/signals";
import { hasStatus } from "../api/client";
import { appState, currentVault, notesChanged } from "../state/app";
import { chatHoldsModel, chatRequests, openNote } from "../state/bridge";
import { requestChat } from "../state/dock";
import { createNote } from "../state/documents";
import { isChatWindow } from "../state/link";
import { selectedText } from "../state/selection";
import { activeDocument } from "../state/tabs";

const MEMORY_NOTE = "Assistant memory.md";

/** Creates the note if it is not there. */
export async function openMemory(vault = currentVault.value?.id) {
  if (!vault) return;
  const note = { vault, path: MEMORY_NOTE };
  try {
    await createNote(note, "");
    notesChanged(vault);
  } catch (error) {
    if (!hasStatus(error, 409)) throw error;
  }
  await openNote(note);
}

export function canChangeSelection() {
  const note = activeDocument.value?.note.value;
  const hasModel = appState.value.model ?? (appState.value.ai && chatHoldsModel.value);
  return Boolean(selectedText.value && hasModel && note && !note.read_only);
}

export function rewriteSelection() {
  const note = activeDocument.value?.ref;
  if (note) requestChat({ kind: "quote", text: selectedText.value, note, lead: "/rewrite " });
}

export function makeTasks() {
  const question = "/tasks Turn this passage into tasks";
  requestChat({ kind: "ask", question, selection: selectedText.value });
}

export const CARD_KEYS = "Alt+R";
/** Holds until a card has taken the focus. No card takes it unasked. */
export const cardWanted = signal(false);

export function goToChatCard() {
  if (isChatWindow) chatRequests.send({ kind: "card" }, false);
  else requestChat({ kind: "card" });
}

export function goToCard() {
  const outside = document.querySelector<HTMLElement>(".outside-cards .request");
  if (outside) outside.focus();
  else goToChatCard();
}

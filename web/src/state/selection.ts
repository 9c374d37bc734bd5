// The text that is selected in the active note, and what can be asked about it.
import { signal } from "@preact/signals";
import { requestChat } from "./dock";
import { activeTab } from "./tabs";

/** It outlasts a move of the focus to the chat, where the question about it is typed. */
export const selectedText = signal("");

export function askAboutSelection() {
  const note = activeTab.value?.note;
  if (note) requestChat({ kind: "quote", text: selectedText.value, note });
}

export function explainSelection() {
  requestChat({ kind: "ask", question: "Explain this passage.", selection: selectedText.value });
}

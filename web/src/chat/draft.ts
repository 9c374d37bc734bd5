// What the next question will be sent with. It survives moving the chat, also between windows.
import { computed, signal } from "@preact/signals";
import { createRef } from "preact";
import { api } from "../api/client";
import type { NoteRef, Scope } from "../api/types";
import { fitted } from "../compare/images";
import { currentVault, vaultById } from "../state/app";
import { shared } from "../state/link";
import { attempt } from "../ui/Toast";

export type Attachment = { name: string; data: string };
export type Quote = { text: string; note: NoteRef };

const DRAFT_KEY = "ibid.draft";
// The server has a lower limit, and names it. This one spares the browser from reading a film.
const LARGEST_READ_BYTES = 50e6;

export const draft = shared("chatDraft", sessionStorage.getItem(DRAFT_KEY) ?? "");
draft.subscribe((text) => sessionStorage.setItem(DRAFT_KEY, text));
/** Starts the message with a slash command, in place of any that it has. */
export const leadWith = (lead: string) =>
  (draft.value = lead + draft.value.replace(/^\/\w+\s*|^\s+/, ""));
export const quote = shared<Quote | null>("chatQuote", null);
export const attachments = shared<Attachment[]>("chatAttachments", []);

export const DEFAULT_SCOPE: Scope = { kind: "vault", vaults: [], notes: [] };
export const chosenScope = shared("chatScope", DEFAULT_SCOPE);
/** The scope as it is sent: where no known vault is chosen, the current one. */
export const scope = computed<Scope>(() => {
  const chosen = chosenScope.value;
  const vaults = chosen.vaults.filter(vaultById);
  if (vaults.length) return { ...chosen, vaults };
  return {
    ...chosen,
    folder: undefined,
    vaults: currentVault.value ? [currentVault.value.id] : [],
  };
});

export const sameNote = (a: NoteRef, b: NoteRef) => a.vault === b.vault && a.path === b.path;

export const messageBox = createRef<HTMLTextAreaElement>();
/** Rises when the message box should take the focus. */
export const focusWanted = signal(0);
export const focusComposer = () => void focusWanted.value++;

function base64(file: File, bytes: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^data:[^,]*,?/, ""));
    reader.onerror = () => reject(new Error(`${file.name} cannot be read. Is it a folder?`));
    reader.readAsDataURL(bytes);
  });
}

/** Has each file checked, and says at once why one is refused. */
export async function attach(files: File[]) {
  for (const file of files) {
    await attempt(async () => {
      if (file.size > LARGEST_READ_BYTES) throw new Error(`${file.name} is too large to attach.`);
      const added = { name: file.name, data: await base64(file, await fitted(file)) };
      await api.post("/attachments/check", added);
      const isNew = (one: Attachment) => one.name !== added.name || one.data !== added.data;
      attachments.value = [...attachments.value.filter(isNew), added];
    });
  }
}

export function chooseAttachments() {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  input.onchange = () => void attach([...(input.files ?? [])]);
  input.click();
}

// All that the chat and the rest of the app know of each other. It works alike whether the chat
// is docked or in a window of its own.
import type { Ask, NamedNote, NoteRef, Scope, Span } from "../api/types";
import { remembered } from "./layout";
import { hear, inMainWindow, isChatWindow, shared, tell } from "./link";

/** The note in the active tab, or the one last active while the chat fills the main pane. */
export const activeNote = shared<NamedNote | null>("activeNote", null);
/** The note most recently open, even if its tab was closed or the app restarted. */
export const lastNote = remembered<NamedNote | null>("lastNote", null);

/** Whether the chat on screen has a model of its own, and so needs no default. */
export const chatHoldsModel = shared("chatHoldsModel", false);

/** The active note, with its selection and any text that is not saved yet. */
export const openContext = inMainWindow<[], Ask["open"]>("openContext");
/** Saves unsaved edits. Rejects, with a message for the user, if the active note's cannot be. */
export const flushEditor = inMainWindow<[], undefined>("flushEditor");

export type Highlight = Pick<Span, "start" | "end" | "plain" | "hash">;
export type OpenOptions = { span?: Highlight; heading?: string; newTab?: boolean };
export const openNote = inMainWindow<[note: NoteRef, options?: OpenOptions], undefined>("openNote");

export type SettingsSection =
  | "general"
  | "editor"
  | "features"
  | "web-search"
  | "folders"
  | "privacy"
  | "models"
  | "agents"
  | "connections"
  | "tools"
  | "connect"
  | "search"
  | "advanced"
  | "shortcuts";
export const openSettings = inMainWindow<[section?: SettingsSection], undefined>("openSettings");

export type PanelName = "people" | "tags" | "calendar" | "topics" | "problems";
/** Shows a person, a tag or a day in the sidebar. */
export const openPanel = inMainWindow<[panel: PanelName, vault: string, value: string], undefined>(
  "openPanel",
);

/** The type under which a dragged note carries its NoteRef as JSON. */
export const NOTE_DRAG_TYPE = "application/x-ibid-note";

export type ChatRequest =
  /** With a scope, in a new conversation. `selection` is the passage that it is about. */
  | { kind: "ask"; question: string; scope?: Scope; selection?: string }
  | { kind: "notes"; notes: NoteRef[] }
  /** Without a folder, the whole vault. */
  | { kind: "folder"; vault: string; folder?: string }
  /** `lead` is put at the start of the message box. */
  | { kind: "quote"; text: string; note: NoteRef; lead?: string }
  /** Takes the focus to the card that waits. */
  | { kind: "card" }
  | { kind: "new" }
  | { kind: "history" }
  | { kind: "focus" };

let listener: ((request: ChatRequest) => void) | undefined;
const waiting: ChatRequest[] = [];

function deliver(request: ChatRequest) {
  if (listener) listener(request);
  else waiting.push(request);
}
if (isChatWindow) hear("chatRequest", deliver);

export const chatRequests = {
  /** For the chat, while it is mounted. Gets the requests that waited; returns how to stop. */
  listen(given: (request: ChatRequest) => void): () => void {
    listener = given;
    waiting.splice(0).forEach(deliver);
    return () => {
      if (listener === given) listener = undefined;
    };
  },
  send(request: ChatRequest, detached: boolean) {
    if (detached) tell("chatRequest", request);
    else deliver(request);
  },
};

// Where the chat is.
import { signal } from "@preact/signals";
import { toast } from "../ui/Toast";
import { chatRequests, type ChatRequest } from "./bridge";
import { remembered } from "./layout";
import { hear, isChatWindow, tell } from "./link";
import { narrow } from "./theme";

export type Dock = "right" | "bottom" | "main";
export const dock = remembered<Dock>("dock", "right");
export const chatOpen = remembered("chatOpen", true);
/** Whether the chat is in front, where it shares the main pane with the notes. */
export const chatInFront = remembered("chatInFront", false);
export const detached = signal(false);

let chatWindow: Window | null = null;

if (isChatWindow) {
  tell("detached", true);
  hear("detached?", () => tell("detached", true));
  hear("attach", () => close());
  addEventListener("pagehide", () => tell("detached", false));
} else {
  hear<boolean>("detached", (now) => (detached.value = now));
  tell("detached?");
}

export const chatSharesMainPane = () => dock.value === "main" || narrow.value;
export const chatCoversNote = () => !isChatWindow && chatSharesMainPane() && chatInFront.value;

export function showChat() {
  if (detached.value) return chatWindow?.focus();
  chatOpen.value = true;
  chatInFront.value = chatSharesMainPane();
}

export function dockChat(place: Dock) {
  dock.value = place;
  chatOpen.value = true;
  chatInFront.value = place === "main";
  if (isChatWindow) close();
  else tell("attach");
}

export function detachChat() {
  chatWindow = open("/?view=chat", "_blank", "popup,width=520,height=780");
  if (!chatWindow) toast("The browser blocked the window. Allow pop-ups for this page.");
}

/** Brings the chat into view and hands it a request. */
export function requestChat(request: ChatRequest) {
  showChat();
  chatRequests.send(request, detached.value);
}

// The grants and the queue of the conversation on screen.
import { computed, effect, signal } from "@preact/signals";
import { api } from "../api/client";
import type { Ask } from "../api/types";
import { conversationId, reload, runningTurn, turns, whenLoaded } from "../chat/conversation";
import { conversationsVersion } from "../state/app";
import type { Task } from "./types";

const fetched = signal<Task & { of: string }>();
export const task = computed(() =>
  fetched.value?.of === conversationId.value ? fetched.value : undefined,
);

let latest = 0;

/** Takes in the `Task` that a call gives, unless a later call has been made. */
async function through(call: (conversation: string) => Promise<Task>) {
  const of = conversationId.peek();
  if (!of) return;
  const number = ++latest;
  const now = await call(`/conversations/${of}`);
  if (number === latest) fetched.value = { ...now, of };
}

export const enqueue = (ask: Ask) => through((at) => api.post(`${at}/queue`, ask));
export const changeQueue = (change: { paused?: boolean; remove?: string }) =>
  through((at) => api.patch(`${at}/queue`, change));
export const turnOffGrants = () => through((at) => api.delete(`${at}/grants`));

export async function refreshTask() {
  // The app already says when the server is away, and asks again once it is back.
  await through((at) => api.get(`${at}/task`)).catch(() => undefined);
  await whenLoaded();
  const running = task.peek()?.running;
  if (running && !turns.peek().some((turn) => turn.peek().id === running)) void reload();
}

/** Returns how to stop. */
export const watchTask = () =>
  effect(() => {
    void [conversationId.value, conversationsVersion.value, runningTurn.value];
    void refreshTask();
  });

// The conversation on screen, as the server has it.
import { batch, computed, effect, signal, untracked, type Signal } from "@preact/signals";
import { api, hasStatus, messageOf } from "../api/client";
import type { Conversation, NoteRef, Scope, Turn } from "../api/types";
import { conversationsVersion } from "../state/app";
import { detached } from "../state/dock";
import { remembered } from "../state/layout";
import { isChatWindow } from "../state/link";
import { attempt, toast, toastError } from "../ui/Toast";
import { attachments, chosenScope, DEFAULT_SCOPE, focusComposer, quote, scope } from "./draft";
import { follow } from "./follow";

export type Listed = Conversation & { snippet?: string };

export const conversationId = remembered<string | null>("conversation", null);
export const conversation = signal<Conversation | null>(null);
/** A signal for each turn, so that a streaming one draws no other again. */
export const turns = signal<Signal<Turn>[]>([]);
export const runningTurn = computed(() =>
  turns.value.find((turn) => turn.value.state === "running"),
);
export const loadFailure = signal<string>();
export const recent = signal<Listed[]>([]);
export const chatShown = signal(false);
export const historyOpen = signal(false);
/** The turn to scroll to once it is drawn. One that is `pointedOut` also takes the focus. */
export const wantedTurn = signal<{ id: string; pointedOut?: boolean }>();

let following = new AbortController();
let loading: Promise<void> = Promise.resolve();
let latestLoad = 0;
let watchers = 0;
let stopWatching: (() => void) | undefined;

export const whenLoaded = () => loading;

function rejoin() {
  following.abort();
  following = new AbortController();
  const turn = runningTurn.peek();
  if (!turn || !watchers) return;
  const { signal: stop } = following;
  follow(turn, stop).then(() => {
    // A rerun that did not finish brings back the turn that it was to replace.
    if (!stop.aborted && turn.peek().state !== "done") void reload();
  }, toastError);
}

function show({ turns: fetched, ...summary }: Conversation & { turns: Turn[] }) {
  following.abort();
  const known = new Map(turns.peek().map((turn) => [turn.peek().id, turn]));
  batch(() => {
    if (summary.id !== conversation.peek()?.id) chosenScope.value = summary.scope;
    conversation.value = summary;
    loadFailure.value = undefined;
    turns.value = fetched.map((turn) => {
      const shown = known.get(turn.id) ?? signal(turn);
      const { state, events } = shown.peek();
      if (state === "running" && (turn.state !== state || turn.events > events)) shown.value = turn;
      return shown;
    });
  });
  rejoin();
}

function clear() {
  following.abort();
  latestLoad++;
  batch(() => {
    conversation.value = null;
    turns.value = [];
    loadFailure.value = undefined;
  });
}

export function reload(): Promise<void> {
  const id = conversationId.peek();
  if (!id) return loading;
  const load = ++latestLoad;
  loading = api.get<Conversation & { turns: Turn[] }>(`/conversations/${id}`).then(
    (fetched) => void (load === latestLoad && show(fetched)),
    (error: unknown) => {
      if (load !== latestLoad) return;
      if (hasStatus(error, 404)) conversationId.value = null;
      else loadFailure.value = messageOf(error);
    },
  );
  return loading;
}

/** Shows a turn that was just started at the end of `within`. */
export function append(within: Conversation, turn: Turn) {
  latestLoad++;
  batch(() => {
    const shown = conversation.peek();
    conversation.value = { ...(shown?.id === within.id ? shown : within), updated: turn.started };
    conversationId.value = within.id;
    const others = turns.peek().filter((one) => one.peek().id !== turn.id);
    turns.value = [...others, signal(turn)];
  });
  rejoin();
}

/** Shows the server's newer record of the chat on screen, which may have no turn yet. */
export function adopt(summary: Conversation) {
  batch(() => {
    conversation.value = summary;
    conversationId.value = summary.id;
  });
}

async function refreshList(stop: AbortSignal) {
  const { conversations } = await api.get<{ conversations: Listed[] }>("/conversations", {}, stop);
  recent.value = conversations;
  const shown = conversation.peek();
  const now = conversations.find(({ id }) => id === shown?.id);
  if (now) conversation.value = now;
  const changedElsewhere = now?.updated !== shown?.updated || (now?.running && !runningTurn.peek());
  if (changedElsewhere || loadFailure.peek()) void reload();
}

function startWatching(): () => void {
  if (conversationId.peek() === conversation.peek()?.id) void reload();
  const stopOpening = effect(() => {
    if (conversationId.value === conversation.peek()?.id) return;
    clear();
    void untracked(reload);
  });
  const stopListing = effect(() => {
    void conversationsVersion.value;
    const listing = new AbortController();
    // The app already says when the server is away, and asks again once it is back.
    refreshList(listing.signal).catch(() => undefined);
    return () => listing.abort();
  });
  return () => {
    stopOpening();
    stopListing();
    following.abort();
  };
}

/** Keeps the conversation current while anything watches it. Returns how to stop. */
export function watchConversation(): () => void {
  if (watchers++ === 0) stopWatching = startWatching();
  return () => void (--watchers === 0 && stopWatching?.());
}

function endGrants(keepalive = false) {
  const id = conversationId.peek();
  // If this fails the server is gone, and its grants with it.
  if (id) api.delete(`/conversations/${id}/grants`, {}, { keepalive }).catch(() => undefined);
}
addEventListener("pagehide", () => {
  const staysOpen = isChatWindow ? opener && !(opener as Window).closed : detached.peek();
  if (!staysOpen) endGrants(true);
});

function leave() {
  endGrants();
  const left = runningTurn.peek()?.peek();
  if (!left?.calls.some(({ state }) => state === "waiting")) return;
  const back = { label: "Go back", run: () => openConversation(left.conversation) };
  toast("A request is still waiting in the chat that you left.", back);
}

export function openConversation(id: string | null) {
  batch(() => {
    historyOpen.value = false;
    focusComposer();
    if (id && id === conversationId.value) return;
    leave();
    conversationId.value = id;
    attachments.value = [];
    quote.value = null;
    chosenScope.value = DEFAULT_SCOPE;
  });
}

export function changeScope(change: Partial<Scope>) {
  chosenScope.value = { ...chosenScope.value, ...change };
  const id = conversationId.value;
  if (id) void attempt(() => api.patch(`/conversations/${id}`, { scope: scope.value }));
}

export function addNotes(added: NoteRef[]) {
  const notes = new Map<string, NoteRef>();
  for (const { vault, path } of [...scope.value.notes, ...added]) {
    notes.set(`${vault}/${path}`, { vault, path });
  }
  changeScope({ notes: [...notes.values()] });
}

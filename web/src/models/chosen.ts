// The model that answers in the chat on screen.
import { computed, effect, signal } from "@preact/signals";
import { api } from "../api/client";
import type { Conversation, State } from "../api/types";
import { adopt, conversation, conversationId, openConversation, turns } from "../chat/conversation";
import { chosenScope } from "../chat/draft";
import { appState } from "../state/app";
import { chatHoldsModel } from "../state/bridge";
import { detached } from "../state/dock";
import { modelLabel } from "../ui/format";
import type { Pickable, Preferences } from "./types";

/** Rises when the catalogue should be fetched again. */
export const modelsVersion = signal(0);

const chosen = computed<State["model"]>(() => {
  const { ai, model } = appState.value;
  const held = conversation.value?.choice;
  return ai && held ? { name: held, local: false } : model;
});
const chosenName = computed(() => chosen.value?.name);
const lastState = computed(() => turns.value.at(-1)?.value.state);
const described = signal<{ name: string; model: Pickable }>();

function describe() {
  const name = chosenName.value;
  if (!name) return undefined;
  void modelsVersion.value;
  // An agent's turn shows whether it is signed in.
  if (name.startsWith("agent:")) void lastState.value;
  const asking = new AbortController();
  api.get<Pickable>("/models/one", { name }, asking.signal).then(
    (model) => (described.value = { name, model }),
    () => undefined,
  );
  return () => asking.abort();
}
// Once the chat's modules, some of which import this one, have all loaded.
queueMicrotask(() => {
  effect(describe);
  effect(() => {
    if (!detached.value) chatHoldsModel.value = Boolean(conversation.value?.choice);
  });
});

export const chatModel = computed(() => {
  const model = chosen.value;
  if (!model) return undefined;
  const facts = described.value?.name === model.name ? described.value.model : undefined;
  const label = modelLabel(facts?.label ?? model.name);
  const problem = model.problem ?? facts?.problem;
  // A comparison may leave a chat holding a local model. Until that is known, it counts as remote.
  const local = conversation.value?.choice ? facts?.local === true : model.local;
  return { ...model, local, label, place: facts?.place ?? label, problem, facts };
});

/** A local model becomes the default, and a remote one holds for the chat on screen. */
export async function pickModel(name: string | null) {
  const pickedIn = conversationId.value;
  const picked = await api.post<{ conversation?: Conversation }>("/models/pick", {
    name,
    conversation: pickedIn ?? undefined,
    scope: chosenScope.value,
  });
  appState.value = await api.get<State>("/state");
  if (picked.conversation && conversationId.value === pickedIn) adopt(picked.conversation);
  modelsVersion.value++;
}

export async function freshChatWithModel() {
  const held = conversation.value?.choice;
  openConversation(null);
  if (held) await pickModel(held);
}

type Change = { pinned?: boolean; preferences?: Partial<Record<keyof Preferences, unknown>> };

export async function changeModel(name: string, change: Change) {
  await api.patch("/models/one", { name, ...change });
  modelsVersion.value++;
}

/** Without a connection, asks only the servers on this machine. */
export async function refreshModels(connection?: string) {
  await api.post("/models/refresh", { connection });
  modelsVersion.value++;
}

// Answering what waits for the user.
import { computed, signal } from "@preact/signals";
import { api, hasStatus } from "../api/client";
import { runningTurn } from "../chat/conversation";
import { flushEditor } from "../state/bridge";
import { toast } from "../ui/Toast";
import type { Call, Card, CardAnswer } from "./types";

/** A call stays "waiting" while what was allowed is carried out. */
const answered = signal<ReadonlySet<string>>(new Set());
export const isOpen = ({ id }: Card) => !answered.value.has(id);

export const openCardOf = ({ state, card }: Call) =>
  state === "waiting" && card && isOpen(card) ? card : undefined;

/** The card at which the conversation on screen stands. */
export const waitingCard = computed(() =>
  runningTurn.value?.value.calls.map(openCardOf).find(Boolean),
);

/** So that a change is made to what is typed. What cannot be saved stays in the editor, which says so. */
export const saveTyping = () => flushEditor().catch(() => undefined);

export async function answerCard({ id, kind }: Card, answer: CardAnswer) {
  if (answer.choice !== "deny" && kind !== "question") await saveTyping();
  try {
    await api.post(`/cards/${id}`, answer);
  } catch (error) {
    if (!hasStatus(error, 404)) throw error;
    toast("That request was no longer waiting.");
  }
  answered.value = new Set([...answered.value, id]);
}

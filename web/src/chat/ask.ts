// Starting, stopping and removing turns.
import { batch, computed, signal } from "@preact/signals";
import { api } from "../api/client";
import type { Ask, Conversation, Scope, Turn } from "../api/types";
import { appState } from "../state/app";
import { activeNote, openContext } from "../state/bridge";
import { toast, toastError } from "../ui/Toast";
import {
  append,
  conversation,
  conversationId,
  reload,
  runningTurn,
  whenLoaded,
} from "./conversation";
import { attachments, chosenScope, draft, quote, sameNote, scope, type Quote } from "./draft";

export const aiOn = computed(() => appState.value.ai);
/** Whether a question is on its way to the server. */
export const sending = signal(false);
/** The turn that this window started last, until its card has acted on that. */
export const justAsked = signal<string>();

/** Has a local model read the system prompt while the question is being typed. */
export function warmModel() {
  // It only saves time, and the question will report whatever is wrong.
  if (appState.value.model?.local) api.post("/warm").catch(() => undefined);
}

function refuseWhileBusy() {
  if (sending.value || runningTurn.value) throw new Error("Wait for the answer, or stop it first.");
}

async function openNoteFor({ kind, notes }: Scope, quoted: Quote | null): Promise<Ask["open"]> {
  const active = activeNote.value;
  const wanted =
    active && (kind === "file" || quoted || notes.some((note) => sameNote(note, active)));
  const open = wanted ? await openContext() : undefined;
  if (!quoted) return open;
  const { vault, path } = quoted.note;
  return {
    ...(open && sameNote(open, quoted.note) ? open : { vault, path }),
    selection: quoted.text,
  };
}

async function start(question: string, quoted: Quote | null) {
  await whenLoaded();
  const askedIn = conversationId.value;
  const ask: Ask = { question, scope: scope.value, attachments: attachments.value };
  ask.open = await openNoteFor(ask.scope, quoted);
  const within =
    conversation.value ?? (await api.post<Conversation>("/conversations", { scope: ask.scope }));
  const turn = await api.post<Turn>(`/conversations/${within.id}/turns`, ask);
  // The user may have gone to another chat meanwhile.
  if (conversationId.value !== askedIn) return;
  chosenScope.value = { ...chosenScope.value, vaults: scope.value.vaults };
  justAsked.value = turn.id;
  append(within, turn);
}

/** Asks with the current scope and attachments. A question that cannot be sent goes in the box. */
export async function ask(question: string, quoted: Quote | null = null) {
  try {
    refuseWhileBusy();
    sending.value = true;
    await start(question, quoted).finally(() => (sending.value = false));
  } catch (error) {
    toastError(error);
    batch(() => {
      draft.value = [question, draft.value].filter(Boolean).join("\n");
      quote.value ??= quoted;
    });
  }
}

export function sendDraft() {
  const [question, quoted] = [draft.value.trim(), quote.value];
  if (!question || sending.value || runningTurn.value) return;
  draft.value = "";
  quote.value = null;
  void ask(question, quoted);
}

/** The turn's note as it is typed now, if it is still the open one. */
async function stillOpen({ open, selection }: Turn): Promise<Ask["open"]> {
  const now = open && (await openContext());
  return open && now && sameNote(now, open) ? { ...now, selection } : undefined;
}

/** Asks again in the turn's place, with the scope, selection and files that it had. */
export async function rerun(turn: Turn, change: Pick<Partial<Ask>, "question" | "deeper"> = {}) {
  refuseWhileBusy();
  const again = {
    question: turn.question,
    replace: turn.id,
    open: await stillOpen(turn),
    ...change,
  };
  justAsked.value = (await api.post<Turn>(`/conversations/${turn.conversation}/turns`, again)).id;
  await reload();
}

export const canDigDeeper = ({ state, deeper, details }: Turn) =>
  aiOn.value && state === "done" && !deeper && !details?.card && !details?.scan;
export const digDeeper = (turn: Turn) => rerun(turn, { deeper: true });

export async function stopTurn() {
  const id = runningTurn.value?.value.id;
  if (id) await api.post(`/turns/${id}/stop`);
}

export async function deleteTurn(turn: Turn) {
  const mark = (deleted: boolean) => api.patch(`/turns/${turn.id}`, { deleted }).then(reload);
  await mark(true);
  toast("Turn deleted", { label: "Undo", run: () => mark(false) });
}

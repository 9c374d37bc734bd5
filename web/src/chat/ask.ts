// Starting, stopping and removing turns.
import { batch, computed, signal } from "@preact/signals";
import { api, hasStatus } from "../api/client";
import type { Ask, Conversation, Scope, Turn } from "../api/types";
import { saveTyping } from "../assistant/cards";
import { mode, modeOfAsk } from "../assistant/mode";
import { enqueue } from "../assistant/task";
import { startsComparison } from "../compare/request";
import { selectedNotes } from "../files/selected";
import { chatModel } from "../models/chosen";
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
  const next = { mode: modeOfAsk().mode, vaults: scope.value.vaults };
  if (chatModel.value?.local) api.post("/warm", next).catch(() => undefined);
}

function refuseWhileBusy() {
  if (sending.value || runningTurn.value) throw new Error("Wait for the answer, or stop it first.");
}

async function openNoteFor({ kind, notes }: Scope, quoted: Quote | null): Promise<Ask["open"]> {
  const active = activeNote.value;
  const wanted =
    active && (kind === "file" || quoted || notes.some((note) => sameNote(note, active)));
  const open = wanted ? await openContext() : undefined;
  // A note that is merely open is only named, for requests that say "this note".
  if (!quoted) return open ?? (active ? { vault: active.vault, path: active.path } : undefined);
  const { vault, path } = quoted.note;
  return {
    ...(open && sameNote(open, quoted.note) ? open : { vault, path }),
    selection: quoted.text,
  };
}

/** What the assistant may do and what "these notes" are, as they stand now. */
async function leeway(question: string): Promise<Partial<Ask>> {
  const selected = selectedNotes.value.length ? selectedNotes.value : undefined;
  const now = { ...modeOfAsk(), selected };
  if (mode.value === "change" || question.startsWith("/")) await saveTyping();
  return now;
}

async function askFor(question: string, quoted: Quote | null): Promise<Ask> {
  const ask = { question, scope: scope.value, attachments: attachments.value };
  return { ...ask, ...(await leeway(question)), open: await openNoteFor(ask.scope, quoted) };
}

async function start(question: string, quoted: Quote | null, change: Partial<Ask>) {
  await whenLoaded();
  const askedIn = conversationId.value;
  const ask = { ...(await askFor(question, quoted)), ...change };
  const within =
    conversation.value ?? (await api.post<Conversation>("/conversations", { scope: ask.scope }));
  const turn = await api.post<Turn>(`/conversations/${within.id}/turns`, ask);
  // The user may have gone to another chat meanwhile.
  if (conversationId.value !== askedIn) return;
  chosenScope.value = { ...chosenScope.value, vaults: scope.value.vaults };
  justAsked.value = turn.id;
  append(within, turn);
}

/**
 * Asks with the current scope and attachments, or queues that behind a running turn. A question
 * that cannot be sent goes in the box.
 */
export async function ask(
  question: string,
  quoted: Quote | null = null,
  change: Partial<Ask> = {},
) {
  try {
    if (runningTurn.value) return await enqueue({ ...(await askFor(question, quoted)), ...change });
    refuseWhileBusy();
    sending.value = true;
    await start(question, quoted, change).finally(() => (sending.value = false));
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
  if (!question || sending.value || startsComparison(question)) return;
  draft.value = "";
  quote.value = null;
  void ask(question, quoted);
}

/** A turn without tools has no next step at which to read it. */
export const canSteer = computed(
  () =>
    (runningTurn.value?.value.mode ?? "notes") !== "notes" &&
    !quote.value &&
    !draft.value.startsWith("/"),
);

/** Adds the draft to the running task. If that has just ended, it is the next question. */
export async function steerWithDraft() {
  const [text, id] = [draft.value.trim(), runningTurn.value?.value.id];
  if (!text || !canSteer.value) return sendDraft();
  draft.value = "";
  try {
    await api.post(`/turns/${id}/steer`, { text });
  } catch (error) {
    if (hasStatus(error, 409)) return ask(text);
    toastError(error);
    draft.value = [text, draft.value].filter(Boolean).join("\n");
  }
}

/** Goes on from a turn that reached a limit, with the tools and notes that it had. */
export const carryOn = ({ scope }: Turn) =>
  ask("Continue", null, {
    scope,
    mode: undefined,
    review: undefined,
    open: undefined,
    selected: undefined,
  });

export const hasChanges = ({ calls }: Turn) => calls.some(({ changes }) => changes?.length);

/** The turn's note as it is typed now, if it is still the open one. */
async function stillOpen({ open, selection }: Turn): Promise<Ask["open"]> {
  const now = open && (await openContext());
  return open && now && sameNote(now, open) ? { ...now, selection } : undefined;
}

/**
 * Asks again in the turn's place, with the scope, selection and files that it had. A turn that
 * changed notes stays, since its Undo would go with it.
 */
export async function rerun(turn: Turn, change: Pick<Partial<Ask>, "question" | "deeper"> = {}) {
  refuseWhileBusy();
  const again = {
    question: turn.question,
    ...(hasChanges(turn) ? { scope: turn.scope } : { replace: turn.id }),
    ...(await leeway(turn.question)),
    open: await stillOpen(turn),
    ...change,
  };
  justAsked.value = (await api.post<Turn>(`/conversations/${turn.conversation}/turns`, again)).id;
  await reload();
}

export const canDigDeeper = ({ state, deeper, details, calls }: Turn) =>
  aiOn.value &&
  state === "done" &&
  !deeper &&
  !details?.card &&
  !details?.scan &&
  !details?.summary &&
  !details?.summary_plan &&
  calls.every(({ effect = "read" }) => effect === "read");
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

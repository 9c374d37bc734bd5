import { signal } from "@preact/signals";
import { api, withQuery } from "../api/client";
import type { Progress } from "../api/types";
import { draft, focusComposer, messageBox } from "../chat/draft";
import { toast, toastError } from "../ui/Toast";
import { record, type Recording } from "./recording";

type Speech = { model: string; ready: boolean; rate: number; longest: number; progress?: Progress };
type Phase =
  | { name: "idle" | "opening" | "transcribing" }
  | { name: "offer"; model: string }
  | { name: "installing"; progress?: Progress }
  | { name: "recording"; recording: Recording; speech: Speech; seconds: number; loudness: number };

export const phase = signal<Phase>({ name: "idle" });

const TICK = 100;
let attempt = new AbortController();
let ticker: number | undefined;

function enter(next: Phase, everyTick?: () => unknown) {
  clearInterval(ticker);
  phase.value = next;
  if (everyTick) ticker = window.setInterval(everyTick, TICK);
}

/** What `work` does after a cancel must depend on its signal. */
async function step(work: (cancelled: AbortSignal) => Promise<void>) {
  const { signal: cancelled } = (attempt = new AbortController());
  try {
    await work(cancelled);
  } catch (error) {
    if (cancelled.aborted) return;
    enter({ name: "idle" });
    toastError(error);
  }
}

function insert(words: string) {
  const at = messageBox.current?.selectionEnd ?? draft.value.length;
  const [before, after] = [draft.value.slice(0, at), draft.value.slice(at)];
  draft.value = [before.replace(/(\S)$/, "$1 "), words, after.replace(/^(\S)/, " $1")].join("");
  focusComposer();
}

const start = () =>
  step(async (cancelled) => {
    enter({ name: "opening" });
    const speech = await api.get<Speech>("/dictation", {}, cancelled);
    if (!speech.ready) return enter({ name: "offer", model: speech.model });
    const recording = await record();
    if (cancelled.aborted) return recording.discard();
    const began = performance.now();
    const now = () => ({
      name: "recording" as const,
      recording,
      speech,
      seconds: Math.floor((performance.now() - began) / 1000),
      loudness: recording.loudness(),
    });
    enter(
      now(),
      () => (phase.value = now()).seconds >= speech.longest && finish(recording, speech),
    );
  });

const finish = (recording: Recording, { rate, longest }: Speech) =>
  step(async (cancelled) => {
    enter({ name: "transcribing" });
    const sound = await recording.finish(rate, longest);
    cancelled.throwIfAborted();
    const path = withQuery("/dictation", { language: navigator.language });
    const { text } = await api.post<{ text: string }>(path, sound);
    cancelled.throwIfAborted();
    enter({ name: "idle" });
    if (text) insert(text);
    else toast("No speech was heard.");
  });

export const install = () =>
  step(async (cancelled) => {
    enter({ name: "installing" }, async () => {
      const speech = await api.get<Speech>("/dictation").catch(() => undefined);
      if (phase.value.name === "installing")
        phase.value = { name: "installing", progress: speech?.progress };
    });
    await api.post("/dictation/model");
    cancelled.throwIfAborted();
    // The user may have walked away, so the microphone stays off.
    enter({ name: "idle" });
    toast("Dictation is ready. Press the microphone and speak.");
  });

export function toggleDictation() {
  const now = phase.value;
  if (now.name === "idle") void start();
  else if (now.name === "recording") void finish(now.recording, now.speech);
}

export function cancelDictation() {
  const now = phase.value;
  attempt.abort();
  if (now.name === "recording") now.recording.discard();
  if (now.name === "installing" || now.name === "transcribing")
    api.delete("/dictation").catch(toastError);
  enter({ name: "idle" });
}

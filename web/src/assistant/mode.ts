// What the assistant may do in the next turn.
import { computed, effect, signal } from "@preact/signals";
import { api } from "../api/client";
import type { Ask } from "../api/types";
import { chatModel } from "../models/chosen";
import { conversationsVersion } from "../state/app";
import { remembered } from "../state/layout";
import type { Mode, ToolSupport } from "./types";

/** With the model that it was chosen for, since one without tools gets them only on request. */
const chosen = remembered<{ mode: Mode; model?: string } | null>("mode", null);
export const reviewFirst = remembered("reviewFirst", false);

const modelName = computed(() => chatModel.value?.name);
const known = signal<ToolSupport & { model?: string }>();
export const checking = signal(false);
export const lacksTools = computed(
  () => known.value?.model === modelName.value && known.value?.support === "none",
);

/** Undefined leaves it to the server, which may yet have to probe the model. */
const requested = computed(() => {
  const { mode, model } = chosen.value ?? {};
  if (!modelName.value) return undefined;
  if (model === modelName.value) return mode;
  return lacksTools.value || mode === "read" ? undefined : mode;
});
export const mode = computed<Mode>(() => requested.value ?? (lacksTools.value ? "notes" : "read"));

export const chooseMode = (now: Mode) => (chosen.value = { mode: now, model: modelName.value });

export const modeOfAsk = (): Pick<Ask, "mode" | "review"> => ({
  mode: requested.value,
  review: reviewFirst.value || undefined,
});

export async function checkAgain() {
  const model = modelName.value;
  checking.value = true;
  try {
    known.value = {
      ...(await api.post<ToolSupport>("/model/tools", { again: true, model })),
      model,
    };
  } finally {
    checking.value = false;
  }
}

/** Asks only for what is remembered: the first turn does the probing. Returns how to stop. */
export const watchToolSupport = () =>
  effect(() => {
    const model = modelName.value;
    if (!model) return undefined;
    void conversationsVersion.value;
    const asking = new AbortController();
    api.get<ToolSupport>("/model/tools", { model }, asking.signal).then(
      (support) => (known.value = { ...support, model }),
      () => undefined,
    );
    return () => asking.abort();
  });

// What the app remembers between launches, kept by the server.
import { batch, type Signal } from "@preact/signals";
import { api } from "../api/client";
import { shared } from "./link";

const SAVE_DELAY_MS = 250;

const signals = new Map<string, Signal<unknown>>();
let stored: Record<string, unknown> = {};
let unsaved: Record<string, unknown> = {};
let timer: number | undefined;

function save(keepalive = false) {
  const patch = unsaved;
  if (!Object.keys(patch).length) return;
  unsaved = {};
  // A patch that fails goes along with the next one.
  api.patch("/layout", patch, { keepalive }).catch(() => (unsaved = { ...patch, ...unsaved }));
}
addEventListener("pagehide", () => save(true));

/** A shared signal whose value is saved as JSON (so use null, not undefined). One call a key. */
export function remembered<T>(key: string, fallback: T): Signal<T> {
  const initial = (stored[key] ??= fallback) as T;
  const state = shared(key, initial);
  signals.set(key, state);
  state.subscribe((value) => {
    if (value === stored[key]) return;
    stored[key] = unsaved[key] = value;
    clearTimeout(timer);
    timer = setTimeout(save, SAVE_DELAY_MS);
  });
  return state;
}

export async function loadLayout() {
  stored = { ...stored, ...(await api.get<Record<string, unknown>>("/layout")), ...unsaved };
  batch(() => signals.forEach((state, key) => (state.value = stored[key] ?? state.value)));
}

import { signal } from "@preact/signals";
import { CircleAlert, X } from "lucide-preact";
import { messageOf } from "../api/client";
import { Button, IconButton } from "./Button";

export type ToastAction = { label: string; run: () => unknown };
type Toast = { id: number; text: string; actions: ToastAction[]; failure: boolean };

const MOST_SHOWN = 3;
const toasts = signal<Toast[]>([]);
let nextId = 0;

function dismiss(id: number) {
  toasts.value = toasts.value.filter((one) => one.id !== id);
}

function expire(id: number, milliseconds: number) {
  setTimeout(() => {
    if (document.querySelector(".toast:hover, .toast:focus-within")) expire(id, 2000);
    else dismiss(id);
  }, milliseconds);
}

function show(text: string, actions: ToastAction[], failure: boolean) {
  const id = nextId++;
  const others = toasts.value.filter((one) => one.text !== text || one.actions.length);
  toasts.value = [...others, { id, text, actions, failure }].slice(-MOST_SHOWN);
  expire(id, actions.length || failure ? 10000 : 3500);
}

export const toast = (text: string, ...actions: ToastAction[]) => show(text, actions, false);
export const toastError = (error: unknown) => show(messageOf(error), [], true);

/** Runs `work`; if it fails, shows why and gives undefined. */
export async function attempt<T>(work: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    toastError(error);
    return undefined;
  }
}

export const copyText = (text: string, done = "Copied") =>
  attempt(() => navigator.clipboard.writeText(text).then(() => toast(done)));

export function Toasts() {
  return (
    <div class="toasts" role="status">
      {toasts.value.map(({ id, text, actions, failure }) => (
        <div class="toast" key={id}>
          {failure && <CircleAlert size={15} class="tone-danger" aria-hidden />}
          <span class="grow">{text}</span>
          {actions.map(({ label, run }) => (
            <Button
              small
              onClick={() => {
                dismiss(id);
                void attempt(run);
              }}
            >
              {label}
            </Button>
          ))}
          <IconButton small icon={X} label="Dismiss" onClick={() => dismiss(id)} />
        </div>
      ))}
    </div>
  );
}

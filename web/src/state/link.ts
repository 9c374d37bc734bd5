// The line between a main window and the chat window that was detached from it.
import { signal, type Signal } from "@preact/signals";

/** Whether this window shows nothing but the detached chat. */
export const isChatWindow = new URLSearchParams(location.search).get("view") === "chat";

// A window that this one opens inherits its session storage, and so joins the same pair.
const pair = sessionStorage.getItem("ibid.pair") ?? crypto.randomUUID();
sessionStorage.setItem("ibid.pair", pair);

type Message = { topic: string; value?: unknown };
const channel = new BroadcastChannel(`ibid.${pair}`);

/** Sends to the other window, if there is one. */
export const tell = (topic: string, value?: unknown) => channel.postMessage({ topic, value });

export function hear<T>(topic: string, listener: (value: T) => void): () => void {
  const receive = ({ data }: MessageEvent<Message>) => {
    if (data.topic === topic) listener(data.value as T);
  };
  channel.addEventListener("message", receive);
  return () => channel.removeEventListener("message", receive);
}

/** A signal with the same value in both windows, so that it survives detaching and coming back. */
export function shared<T>(name: string, initial: T): Signal<T> {
  const state = signal(initial);
  let known = initial;
  state.subscribe((value) => {
    if (value !== known) tell(`set ${name}`, (known = value));
  });
  hear<T>(`set ${name}`, (value) => (state.value = known = value));
  hear(`get ${name}`, () => tell(`set ${name}`, state.value));
  tell(`get ${name}`);
  return state;
}

const REPLY_WAIT_MS = 3000;

/**
 * A function that runs in the main window, whichever window calls it. The main window supplies
 * the body with `serve`. Gives undefined if that window does not reply.
 */
export function inMainWindow<A extends unknown[], R>(name: string) {
  let body: ((...values: A) => R | Promise<R>) | undefined;
  const call = async (...values: A): Promise<R | undefined> => {
    if (body) return body(...values);
    const id = crypto.randomUUID();
    return new Promise((resolve, reject) => {
      const stop = hear<{ result?: R; error?: Error }>(id, ({ result, error }) =>
        error ? reject(error) : resolve(result),
      );
      setTimeout(() => {
        stop();
        resolve(undefined);
      }, REPLY_WAIT_MS);
      tell(name, { id, values });
    });
  };
  const serve = (given: NonNullable<typeof body>) => {
    body = given;
    hear<{ id: string; values: A }>(name, ({ id, values }) =>
      call(...values).then(
        (result) => tell(id, { result }),
        (error: unknown) => tell(id, { error }),
      ),
    );
  };
  return Object.assign(call, { serve });
}

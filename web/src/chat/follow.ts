import { signal, type Signal } from "@preact/signals";
import { stream } from "../api/client";
import type { Turn, TurnEvent } from "../api/types";

/** Whether the stream of the running turn is broken, and being connected again. */
export const reconnecting = signal(false);

function folded(turn: Turn, { event, data }: TurnEvent): Turn {
  switch (event) {
    case "status":
      return { ...turn, steps: [...turn.steps, data] };
    case "notice":
      return { ...turn, notices: [...turn.notices, data.text] };
    case "sources":
      return { ...turn, sources: data.sources };
    case "reasoning":
      return { ...turn, reasoning: turn.reasoning + data.text };
    case "text":
      return { ...turn, text: turn.text + data.text };
    case "call": {
      const at = turn.calls.findIndex(({ id }) => id === data.id);
      return { ...turn, calls: at < 0 ? [...turn.calls, data] : turn.calls.with(at, data) };
    }
    case "mode":
      return { ...turn, mode: data.mode };
    case "steer":
      return { ...turn, steering: [...turn.steering, data.text] };
    case "details":
      return { ...turn, details: { ...turn.details, ...data } };
    case "rethink":
      return { ...turn, reasoning: turn.reasoning + turn.text, text: "" };
    case "end":
      return data;
    default:
      return turn;
  }
}

/**
 * Keeps a running turn current, at most once a frame, until it ends or `stop` aborts. Each
 * connection asks for the events after the last one folded in, so none is lost or repeated.
 */
export async function follow(shown: Signal<Turn>, stop: AbortSignal) {
  let turn = shown.peek();
  let frame: number | undefined;
  const show = () => {
    frame = undefined;
    if (!stop.aborted) shown.value = turn;
  };
  try {
    await stream<TurnEvent>({
      path: () => `/turns/${turn.id}/events?after=${turn.events}`,
      signal: stop,
      onConnection: (failure) => (reconnecting.value = failure !== undefined),
      onEvent: (event) => {
        turn = { ...folded(turn, event), events: event.id ?? turn.events + 1 };
        // A page that is out of sight gets no frames, yet must say that a card waits.
        if (document.hidden && event.event === "call") shown.value = turn;
        frame ??= requestAnimationFrame(show);
      },
    });
  } finally {
    reconnecting.value = false;
    if (frame !== undefined) cancelAnimationFrame(frame);
    show();
  }
}

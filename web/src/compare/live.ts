import { useEffect, useState } from "preact/hooks";
import { stream } from "../api/client";
import type { Turn } from "../api/types";
import type { ComparedAnswer, Piece } from "./types";

type Written = Partial<ComparedAnswer>;

function withPiece(before: Written = {}, { text = "", reasoning = "", set }: Piece): Written {
  const longer = {
    text: (before.text ?? "") + text,
    reasoning: (before.reasoning ?? "") + reasoning,
  };
  return { ...before, ...longer, ...set };
}

/** The turn's answers. It holds only those that have ended, so the others are read from its log. */
export function useAnswers({ id, state, details }: Turn): ComparedAnswer[] {
  const [written, setWritten] = useState<Written[]>([]);
  const running = state === "running";
  useEffect(() => {
    if (!running) return undefined;
    const stop = new AbortController();
    const all: Written[] = [];
    let after = 0;
    let frame: number | undefined;
    const show = () => {
      frame = undefined;
      setWritten([...all]);
    };
    stream<{ event: string; data: Piece }>({
      path: () => `/turns/${id}/events?after=${after}`,
      signal: stop.signal,
      onEvent: ({ event, data, id: number }) => {
        after = number ?? after + 1;
        if (event !== "piece") return;
        all[data.of] = withPiece(all[data.of], data);
        frame ??= requestAnimationFrame(show);
      },
    }).catch(() => undefined); // The turn's own stream reports it.
    return () => stop.abort();
  }, [id, running]);
  return (details?.answers ?? []).map((answer, at) =>
    answer.state === "waiting"
      ? { ...answer, ...written[at], ...(running ? {} : { state: "stopped" }) }
      : answer,
  );
}

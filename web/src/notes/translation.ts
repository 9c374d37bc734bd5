import type { Highlight } from "../state/bridge";
import type { Translation } from "./documentTypes";

/** The span's place in the Markdown, unless nothing of it is there. */
export function translated({ places }: Translation, span?: Highlight): Highlight | undefined {
  if (!span) return undefined;
  const placeOf = (byte: number) => {
    const at = places.findLastIndex(([source]) => source <= byte);
    const [source, place] = places[at] ?? [byte, 0];
    return Math.min(place + byte - source, places[at + 1]?.[1] ?? Infinity);
  };
  const [start, end] = [placeOf(span.start), placeOf(span.end)];
  return start < end ? { ...span, start, end } : undefined;
}

import { signal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import "./diff.css";
import type { DiffLine } from "./types";

type Stretch = [from: number, to: number];
type Compare = typeof import("@codemirror/merge").presentableDiff;

const MOST_COMPARED = 300;
const EFFORT = { scanLimit: 300, timeout: 10 };

// It comes with the editor's code, which a diff should not wait for.
const compare = signal<Compare>();
const fetchComparer = () =>
  void import("@codemirror/merge").then(
    ({ presentableDiff }) => (compare.value = presentableDiff),
    () => undefined,
  );

/** Each removed line with the added one that takes its place, as indices. */
function replacements(lines: DiffLine[]): [number, number][] {
  const pairs: [number, number][] = [];
  let waiting: number[] = [];
  lines.forEach(({ op }, i) => {
    if (op === "removed" && lines[i - 1]?.op === op) waiting.push(i);
    else if (op !== "added") waiting = op === "removed" ? [i] : [];
    const old = op === "added" ? waiting.shift() : undefined;
    if (old !== undefined) pairs.push([old, i]);
  });
  return pairs.slice(0, MOST_COMPARED);
}

function changedWords(lines: DiffLine[]): Map<number, Stretch[]> {
  const marks = new Map<number, Stretch[]>();
  const pairs = replacements(lines);
  if (pairs.length && !compare.value) fetchComparer();
  for (const [old, now] of pairs) {
    const [before, after] = [lines[old]?.text ?? "", lines[now]?.text ?? ""];
    const changes = compare.value?.(before, after, EFFORT) ?? [];
    const kept = changes.reduce((left, { fromA, toA }) => left - (toA - fromA), before.length);
    // Marks on nearly every word say nothing.
    if (kept < Math.min(before.length, after.length) / 3) continue;
    marks.set(
      old,
      changes.map(({ fromA, toA }) => [fromA, toA]),
    );
    marks.set(
      now,
      changes.map(({ fromB, toB }) => [fromB, toB]),
    );
  }
  return marks;
}

function marked(text: string, stretches: Stretch[] = []) {
  const pieces = stretches.flatMap(([from, to], i) => [
    text.slice(stretches[i - 1]?.[1] ?? 0, from),
    to > from && <mark>{text.slice(from, to)}</mark>,
  ]);
  return [...pieces, text.slice(stretches.at(-1)?.[1] ?? 0)];
}

const LOOKS = {
  same: { Text: "span", sign: "" },
  removed: { Text: "del", sign: "−" },
  added: { Text: "ins", sign: "+" },
} as const;

/** As tall as its lines: scrolling is left to what holds it. */
export function Diff({ lines }: { lines: DiffLine[] }) {
  const marks = useMemo(() => changedWords(lines), [lines, compare.value]);
  return (
    <div class="diff">
      {lines.map(({ op, text, line }, i) => {
        if (op === "gap") return <div class="diff-gap">{text || "⋯"}</div>;
        const { Text, sign } = LOOKS[op];
        return (
          <div class={`diff-line ${op}`}>
            <span aria-hidden>{line}</span>
            <span aria-hidden>{sign}</span>
            <Text dir="auto">{marked(text, marks.get(i))}</Text>
          </div>
        );
      })}
    </div>
  );
}

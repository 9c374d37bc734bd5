import type { Span } from "../api/types";
import { vaultById, vaults } from "../state/app";
import { folderOf, noteName } from "../ui/format";

/** Where a note lies: its vault if there are several, its folder, and its name if not its title. */
export function placeOf(vault: string | undefined, path: string, title: string): string {
  const within = noteName(path) === title ? folderOf(path) : path;
  return [vaults.value.length > 1 && vaultById(vault)?.name, within].filter(Boolean).join(" / ");
}

function withMarks(text: string, marks: [number, number][]) {
  const pieces = marks.flatMap(([from, to], at) => [
    text.slice(marks[at - 1]?.[1] ?? 0, from),
    <mark>{text.slice(from, to)}</mark>,
  ]);
  return [...pieces, text.slice(marks.at(-1)?.[1] ?? 0)];
}

/** How much may stand before the first match, so that the match is within the lines shown. */
const LEAD = 48;

export function SpanSummary({ span, marks = [] }: { span: Span; marks?: [number, number][] }) {
  const first = marks[0]?.[0] ?? 0;
  const cut = first > LEAD ? span.plain.lastIndexOf(" ", first - LEAD / 2) + 1 : 0;
  return (
    <>
      <span class="span-head">
        <span class="truncate span-title">{span.title}</span>
        <span class="truncate grow muted">{placeOf(span.vault_id, span.path, span.title)}</span>
      </span>
      <span class="span-text muted" dir="auto">
        {cut > 0 && "… "}
        {withMarks(
          span.plain.slice(cut),
          marks.map(([from, to]) => [from - cut, to - cut]),
        )}
      </span>
    </>
  );
}

import { signal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import type { Mentions as Found, Tag } from "../api/types";
import { remembered } from "../state/layout";
import { showInPanel } from "../state/panes";
import { folderOf } from "../ui/format";
import { Failure } from "../ui/Notice";
import { Detail, Mentions } from "./Mentions";
import { Names, useMatching, type NameRow } from "./Names";
import { useLive } from "./usePanel";

const query = signal("");
const folded = remembered<string[]>("foldedTags", []);
const { compare } = new Intl.Collator(undefined, { numeric: true });

function fold(name: string, open: boolean) {
  const others = folded.value.filter((other) => other !== name);
  folded.value = open ? others : [...others, name];
}

/** Each tag below its parent. One whose parent is not among `tags` is on top, with its whole name. */
function nested(tags: Tag[], closed: string[]): NameRow[] {
  const names = new Set(tags.map(({ name }) => name.toLowerCase()));
  const below = Map.groupBy(tags, ({ name }) => {
    const parent = folderOf(name).toLowerCase();
    return names.has(parent) ? parent : "";
  });
  const rowsBelow = (parent: string, depth: number): NameRow[] =>
    (below.get(parent.toLowerCase()) ?? []).flatMap(({ name, notes }) => {
      const open = below.has(name.toLowerCase()) ? !closed.includes(name) : undefined;
      const label = depth ? name.slice(parent.length + 1) : name;
      const row = { name, label, count: notes, depth, open };
      return open ? [row, ...rowsBelow(name, depth + 1)] : [row];
    });
  return rowsBelow("", 0);
}

function OneTag({ vault, name }: { vault: string; name: string }) {
  const { data, error } = useLive<Found>(vault, "tags", { name });
  return (
    <Detail title={`#${name}`} back="All tags" onBack={() => showInPanel("tags", vault)}>
      <Failure error={error} />
      {data && <Mentions vault={vault} found={data} words={[`#${name}`]} />}
    </Detail>
  );
}

export function Tags({ vault, chosen }: { vault: string; chosen?: string }) {
  const { data, error } = useLive<{ tags: Tag[] }>(vault, "tags");
  const sorted = useMemo(() => data?.tags.toSorted((a, b) => compare(a.name, b.name)), [data]);
  const tags = useMatching(sorted, query.value, ({ name }) => [name]);
  const closed = query.value ? undefined : folded.value;
  const rows = useMemo(() => tags && nested(tags, closed ?? []), [tags, closed]);
  return (
    <>
      <Names
        what="tags"
        none="No tags yet. Write #tag in a note, or list tags in its properties."
        hidden={chosen !== undefined}
        choose={(name) => showInPanel("tags", vault, name)}
        {...{ rows, error, query, fold }}
      />
      {chosen !== undefined && <OneTag key={chosen} vault={vault} name={chosen} />}
    </>
  );
}

import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Signal } from "@preact/signals";
import { useVirtualRows } from "../shell/useVirtualRows";
import { Failure } from "../ui/Notice";
import { useChoice } from "../ui/useChoice";
import { useWantedFocus } from "./usePanel";

const ROW_HEIGHT = 26;

export type NameRow = {
  name: string;
  label: string;
  count: number;
  depth?: number;
  /** Only for a row that has rows below it. */
  open?: boolean;
};

const searchable = (text: string) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** Those of `items` with `query` in one of their names, whatever the case and the accents. */
export function useMatching<T>(
  items: T[] | undefined,
  query: string,
  names: (item: T) => string[],
) {
  const keys = useMemo(() => items?.map((item) => searchable(names(item).join("\n"))), [items]);
  const wanted = searchable(query.trim().replace(/^[#@]/, ""));
  return useMemo(() => items?.filter((_, i) => keys?.[i]?.includes(wanted)), [keys, wanted]);
}

type Props = {
  /** What is listed, such as "people". */
  what: string;
  /** Undefined until they have come. */
  rows?: NameRow[];
  error?: string;
  query: Signal<string>;
  /** What to say when the vault has none. */
  none: string;
  /** Hidden, it keeps its place for the way back. */
  hidden: boolean;
  choose: (name: string, aside: boolean) => void;
  /** Makes the list a tree. */
  fold?: (name: string, open: boolean) => void;
};

/** A box that filters and steers a list of any length. */
export function Names({ what, rows, error, query, none, hidden, choose, fold }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const items = rows ?? [];
  const choice = useChoice({
    items,
    query: query.value,
    stale: !rows && !error,
    choose: (row, aside) => choose(row.name, aside),
  });
  const shown = useVirtualRows(scroller, items.length, ROW_HEIGHT, choice.at);
  useWantedFocus(hidden ? ".panel-back" : ".input");
  useLayoutEffect(choice.reveal, [choice.at]);

  function onKeyDown(event: KeyboardEvent) {
    const row = items[choice.at];
    const open = { ArrowRight: true, ArrowLeft: false }[event.key];
    if (open !== undefined && row?.open !== undefined) fold?.(row.name, open);
    else if (event.key === "Escape" && query.value) {
      query.value = "";
      event.stopPropagation();
    } else choice.input.onKeyDown(event);
  }

  function rowAt(index: number) {
    const row = items[index];
    if (!row) return null;
    const { name, label, count, depth = 0, open } = row;
    const toggle = (event: MouseEvent) => {
      event.stopPropagation();
      fold?.(name, !open);
    };
    return (
      <div
        key={index}
        {...choice.option(index)}
        {...(fold
          ? { role: "treeitem", "aria-level": depth + 1, "aria-expanded": open }
          : { "aria-posinset": index + 1, "aria-setsize": items.length })}
        class="tree-row"
        style={`top:${index * ROW_HEIGHT}px;--depth:${depth}`}
      >
        {open !== undefined && <span class="panel-fold" onClick={toggle} />}
        <bdi class="truncate grow">{label}</bdi>
        <span class="panel-count">{count.toLocaleString()}</span>
      </div>
    );
  }

  return (
    <div class="panel-page" hidden={hidden}>
      <div class="search-box">
        <input
          {...choice.input}
          class="input"
          aria-label={`Filter the ${what}`}
          aria-haspopup={fold ? "tree" : undefined}
          placeholder={`Filter ${what}…`}
          value={query.value}
          onInput={(event) => (query.value = event.currentTarget.value)}
          onKeyDown={onKeyDown}
        />
      </div>
      <Failure error={error} />
      {rows?.length === 0 && <p class="panel-empty">{query.value ? "Nothing matches." : none}</p>}
      <div
        {...choice.list}
        ref={scroller}
        class="tree"
        role={fold ? "tree" : "listbox"}
        aria-label={what}
      >
        <div style={{ height: `${items.length * ROW_HEIGHT}px` }}>{shown.map(rowAt)}</div>
      </div>
    </div>
  );
}

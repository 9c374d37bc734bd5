import { signal } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { api } from "../api/client";
import type { Span } from "../api/types";
import { useMatching } from "../panels/Names";
import { useWantedFocus } from "../panels/usePanel";
import { useVirtualRows } from "../shell/useVirtualRows";
import { openNote } from "../state/bridge";
import { count, folderOf, noteName } from "../ui/format";
import { Failure } from "../ui/Notice";
import { attempt } from "../ui/Toast";
import { useChoice } from "../ui/useChoice";
import { matterOf, settle, useProblems } from "./problems";
import "./problems.css";
import type { Contradiction, Kind, Problems } from "./types";

const ROW_HEIGHT = 44;

const KINDS: Record<Kind, { label: string; none: string }> = {
  contradictions: { label: "Contradictions", none: "No notes were found to disagree." },
  "broken-links": { label: "Broken links", none: "Every link leads to a file." },
  "stale-citations": { label: "Stale citations", none: "No saved answer needs a look." },
  orphans: { label: "Orphans", none: "Every note has a link to or from another." },
  dismissed: { label: "Dismissed", none: "Nothing is dismissed." },
};
const ALL_KINDS = Object.keys(KINDS) as Kind[];

const chosenKind = signal<Kind>();
const query = signal("");

type Row = {
  title: string;
  detail: string;
  mark?: string;
  paths: string;
  choose: (newTab: boolean) => Promise<unknown>;
};

function rowsOf(vault: string, problems: Problems, kind: Kind): Row[] {
  const opener = (path: string, span?: Span) => (newTab: boolean) =>
    openNote({ vault, path }, { span, newTab });
  const pairRow = (pair: Contradiction) => ({
    title: matterOf(pair),
    detail: `${pair.here.value} or ${pair.there.value}`,
    mark: pair.marked ? "Marked" : undefined,
    paths: `${pair.here.path} and ${pair.there.path}`,
  });
  switch (kind) {
    case "contradictions":
      return problems[kind].map((pair) => ({
        ...pairRow(pair),
        choose: opener(pair.here.path, pair.here),
      }));
    case "dismissed":
      return problems[kind].map((pair) => ({
        ...pairRow(pair),
        mark: "Restore",
        choose: () => settle(vault, pair, "restore"),
      }));
    case "broken-links":
      return problems[kind].map(({ path, target, count: times }) => ({
        title: target,
        detail: path,
        mark: times > 1 ? `${times}×` : undefined,
        paths: `${target} in ${path}`,
        choose: async (newTab) => {
          const route = `/vaults/${vault}/problems/link`;
          const { span } = await api.get<{ span?: Span }>(route, { path, target });
          return opener(path, span)(newTab);
        },
      }));
    case "stale-citations":
      return problems[kind].map(({ path, n, source, state }) => ({
        title: noteName(path),
        detail: n ? `[${n}] ${noteName(source)}` : "Its citations cannot be read",
        mark: state,
        paths: path,
        choose: opener(path),
      }));
    case "orphans":
      return problems[kind].map(({ path }) => ({
        title: noteName(path),
        detail: folderOf(path) || "Top folder",
        paths: path,
        choose: opener(path),
      }));
  }
}

function remarkOn(problems: Problems, kind: Kind, shown: number) {
  if (kind === "contradictions" && !problems.compares) return "This is switched off in Settings.";
  if (kind === "contradictions" && problems.unread)
    return `${count(problems.unread, "note")} still to compare…`;
  if (!problems[kind].length) return KINDS[kind].none;
  return shown ? undefined : "Nothing matches.";
}

export function ProblemsPanel({ vault }: { vault: string }) {
  const { data, error } = useProblems(vault);
  const offered = ALL_KINDS.filter((one) => one !== "dismissed" || data?.dismissed.length);
  const kind =
    offered.find((one) => one === chosenKind.value) ??
    offered.find((one) => one !== "dismissed" && data?.[one].length) ??
    "contradictions";
  const all = useMemo(() => data && rowsOf(vault, data, kind), [data, kind]);
  const rows = useMatching(all, query.value, (row) => [row.title, row.detail, row.paths]) ?? [];
  const scroller = useRef<HTMLDivElement>(null);
  const choice = useChoice({
    items: rows,
    query: `${kind} ${query.value}`,
    stale: !data && !error,
    choose: (row, aside) => {
      chosenKind.value = kind;
      void attempt(() => row.choose(aside));
    },
  });
  const shown = useVirtualRows(scroller, rows.length, ROW_HEIGHT, choice.at);
  useWantedFocus(".input");
  useLayoutEffect(choice.reveal, [choice.at]);

  function rowAt(index: number) {
    const row = rows[index];
    if (!row) return null;
    return (
      <div
        key={index}
        {...choice.option(index)}
        aria-posinset={index + 1}
        aria-setsize={rows.length}
        class="tree-row problem-row"
        title={row.paths}
        style={`top:${index * ROW_HEIGHT}px;--depth:0`}
      >
        <bdi class="truncate">{row.title}</bdi>
        <span class="row muted">
          <bdi class="truncate grow">{row.detail}</bdi>
          {row.mark}
        </span>
      </div>
    );
  }

  const remark = data ? remarkOn(data, kind, rows.length) : !error && "Looking…";
  return (
    <div class="panel-page">
      <div class="problem-kinds" role="group" aria-label="Kinds of problem">
        {offered.map((one) => (
          <button aria-pressed={one === kind} onClick={() => (chosenKind.value = one)}>
            <span class="truncate grow">{KINDS[one].label}</span>
            <span class="panel-count">{data?.[one].length.toLocaleString()}</span>
          </button>
        ))}
      </div>
      <div class="search-box">
        <input
          {...choice.input}
          class="input"
          aria-label="Filter the problems"
          placeholder={`Filter ${KINDS[kind].label.toLowerCase()}…`}
          value={query.value}
          onInput={(event) => (query.value = event.currentTarget.value)}
        />
      </div>
      <Failure error={error} />
      {remark && (
        <p class="panel-empty" role="status">
          {remark}
        </p>
      )}
      <div {...choice.list} ref={scroller} class="tree" aria-label={KINDS[kind].label}>
        <div style={{ height: `${rows.length * ROW_HEIGHT}px` }}>{shown.map(rowAt)}</div>
      </div>
    </div>
  );
}

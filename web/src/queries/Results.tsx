// A query's rows: as a table, or where there is little room as a list.
import { Fragment } from "preact";
import { useState } from "preact/hooks";
import { textBefore } from "../markdown/passage";
import { openNote } from "../state/bridge";
import { dayText, today } from "../ui/dates";
import { capitalised, noteName } from "../ui/format";
import { wantsNewTab } from "../ui/keys";
import { attempt } from "../ui/Toast";
import { tick } from "./actions";
import "./queries.css";
import type { Column, Mistaken, Result, Row } from "./types";
import { useQuery, type Queried } from "./useQuery";

const FIRST_MEMBERS = 20;

type RowProps = { vault: string; result: Result; row: Row; compact?: boolean };

const words = (name: string) => capitalised(name.replaceAll("_", " "));

function shown({ name, kind }: Column, value: string, { span }: Row, source: string) {
  if (kind === "file") return value === span?.path ? span.title : noteName(value);
  if (kind === "number") return Number(value).toLocaleString("en", { maximumFractionDigits: 6 });
  if (source === "problems" && name === "kind") return words(value);
  if (kind !== "date") return value;
  const thisYear = value.slice(0, 4) === today().slice(0, 4);
  const year = thisYear ? undefined : "numeric";
  return dayText(value.slice(0, 10), { day: "numeric", month: "short", year });
}

const isLate = ({ name }: Column, value: string, { task }: Row) =>
  name === "due" && (task === "open" || task === "doing") && value < today();

function Cell({ vault, result, row, at }: RowProps & { at: number }) {
  const column = result.columns[at];
  if (!column) return null;
  return (
    <>
      {row.cells[at]?.map((value, i) => {
        const text = shown(column, value, row, result.source);
        const span = value === row.span?.path ? row.span : undefined;
        const open = (event: MouseEvent) =>
          void attempt(() =>
            openNote({ vault, path: value }, { span, newTab: wantsNewTab(event) }),
          );
        return (
          <>
            {i > 0 && ", "}
            {column.kind === "file" ? (
              <button class="query-file" data-tip={value} onClick={open}>
                {text}
              </button>
            ) : (
              <span class={isLate(column, value, row) ? "query-late" : ""}>{text}</span>
            )}
          </>
        );
      })}
    </>
  );
}

function Members({ vault, query, compact }: { vault: string; query: string; compact?: boolean }) {
  return (
    <Results vault={vault} queried={useQuery(vault, query, FIRST_MEMBERS)} compact={compact} />
  );
}

function ResultRow(props: RowProps) {
  const { vault, result, row, compact } = props;
  const { span, task, members, cells } = row;
  const [unfolded, setUnfolded] = useState(false);
  const [column, ...others] = result.columns;
  const first = cells[0]?.map((value) => column && shown(column, value, row, result.source));
  const open = (event: MouseEvent) =>
    span
      ? void attempt(() =>
          openNote({ vault, path: span.path }, { span, newTab: wantsNewTab(event) }),
        )
      : setUnfolded(!unfolded);
  async function toggle(box: HTMLInputElement) {
    const failed = span && !(await attempt(() => tick(vault, span, box.checked).then(() => true)));
    if (failed) box.checked = !box.checked;
  }
  const label = first?.join(", ") || (span ? span.title : "None");
  return (
    <>
      <tr class={task === "done" || task === "cancelled" ? "query-closed" : ""}>
        <td>
          <div class="query-lead">
            {task && (
              <input
                type="checkbox"
                aria-label={`Done: ${label}`}
                checked={task === "done"}
                onChange={(event) => void toggle(event.currentTarget)}
              />
            )}
            <button dir="auto" aria-expanded={members ? unfolded : undefined} onClick={open}>
              {label}
            </button>
          </div>
        </td>
        {others.map(({ kind }, at) => (
          <td class={`query-${kind}-cell`} dir="auto">
            <Cell {...props} at={at + 1} />
          </td>
        ))}
      </tr>
      {unfolded && members && (
        <tr class="query-members">
          <td colSpan={cells.length}>
            <Members vault={vault} query={members} compact={compact} />
          </td>
        </tr>
      )}
    </>
  );
}

function Mistake({ query, mistake: { reason, start, end } }: Mistaken) {
  const [before, through] = [textBefore(query, start), textBefore(query, end)];
  return (
    <div class="query-mistake" role="alert">
      <code>
        {before}
        <mark>{through.slice(before.length) || " …"}</mark>
        {query.slice(through.length)}
      </code>
      <div>{capitalised(reason)}</div>
    </div>
  );
}

const keyOf = ({ span, members, group, cells }: Row) =>
  JSON.stringify([group, members, span?.path, span?.start, span && cells[0]]);

type Props = { vault: string; queried: Queried; compact?: boolean };

export function Results({ vault, queried: { result, mistaken, error, more }, compact }: Props) {
  if (mistaken) return <Mistake {...mistaken} />;
  if (!result) return <div class="query-note">{error ? capitalised(error) : "…"}</div>;
  const { rows, columns, remarks, total, source } = result;
  const rest = total - rows.length;
  return (
    <div class={`query-results ${compact ? "compact" : ""}`}>
      {rows.length === 0 ? (
        <div class="query-note">No {source} match.</div>
      ) : (
        <table>
          <thead>
            <tr>
              {columns.map(({ name, kind }, at) => (
                <th scope="col" class={at ? `query-${kind}-cell` : ""}>
                  {words(name)}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row, at) => (
              <Fragment key={keyOf(row)}>
                {row.group !== rows[at - 1]?.group && (
                  <tr class="query-group">
                    <th scope="rowgroup" colSpan={columns.length}>
                      {row.group?.replace(/\.md$/i, "") || "None"}
                    </th>
                  </tr>
                )}
                <ResultRow vault={vault} result={result} row={row} compact={compact} />
              </Fragment>
            ))}
          </tbody>
        </table>
      )}
      {rest > 0 && (
        <button class="query-note" disabled={!more} onClick={more}>
          {rest.toLocaleString("en")} more
        </button>
      )}
      {remarks.map((remark) => (
        <div class="query-note">{remark}</div>
      ))}
    </div>
  );
}

import { X } from "lucide-preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Note } from "../api/types";
import { useVirtualRows } from "../shell/useVirtualRows";
import type { Highlight } from "../state/bridge";
import type { OpenDocument } from "../state/documents";
import { target } from "../state/tabs";
import { IconButton } from "../ui/Button";
import { count } from "../ui/format";
import type { Sheet } from "./documentTypes";
import { useReading } from "./useReading";
import "./documents.css";

const ROW_HEIGHT = 30;
const WIDEST_COLUMN = 44;
const MOST_COLUMNS = 300;
/** Browsers draw nothing higher than about 17 million pixels. */
const MOST_ROWS = 500_000;

/** The first and the last row that the span touches: -1 for what lies above them all. */
function rowsOf({ starts }: Sheet, span?: Highlight) {
  const rowAt = (byte: number) => starts.findLastIndex((start) => start <= byte);
  return span ? { first: rowAt(span.start), last: rowAt(span.end - 1) } : { first: -1, last: -1 };
}

const isCut = (row = "") =>
  row.split("\t").some((cell) => cell.length > WIDEST_COLUMN || cell.includes("\n"));

function WholeRow({ sheet, row, onClose }: { sheet: Sheet; row: number; onClose: () => void }) {
  const names = sheet.header?.split("\t") ?? [];
  const name = `Row ${(row + 1).toLocaleString()}`;
  return (
    <section class="sheet-row properties" aria-label={name} tabIndex={0}>
      <div class="row">
        <strong class="grow">{name}</strong>
        <IconButton small icon={X} label="Close the row" onClick={onClose} />
      </div>
      <dl>
        {sheet.rows[row]?.split("\t").map((cell, n) => (
          <div hidden={!cell}>
            <dt>{names[n] || `Column ${n + 1}`}</dt>
            <dd dir="auto">{cell}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

/** Draws only the rows in view, each on one line. A click shows a row whole. */
export function CsvTable({ open, note }: { open: OpenDocument; note: Note }) {
  const sheet = note.view as Sheet;
  const reading = useReading(note.title);
  const span = target.value?.span;
  const cited = useMemo(() => rowsOf(sheet, span), [sheet, span]);
  const [opened, setOpened] = useState<number>();
  const offset = Math.floor(Math.max(0, cited.first) / MOST_ROWS) * MOST_ROWS;
  const total = Math.min(sheet.rows.length - offset, MOST_ROWS);
  const shown = useVirtualRows(reading.ref, total, ROW_HEIGHT, -1);

  useLayoutEffect(() => {
    const scroller = reading.ref.current;
    if (!scroller) return;
    const room = scroller.clientHeight - (cited.last - cited.first + 2) * ROW_HEIGHT;
    const top = (cited.first - offset) * ROW_HEIGHT - Math.max(0, room / 3);
    scroller.scrollTop = span ? top : open.scrollTop;
    const one = cited.first === cited.last && isCut(sheet.rows[cited.first]);
    setOpened(one ? cited.first : undefined);
  }, [span]);

  const columns = sheet.columns.slice(0, MOST_COLUMNS);
  const widths = [
    sheet.rows.length.toLocaleString().length + 3,
    ...columns.map(({ width }) => Math.min(width, WIDEST_COLUMN) + 4),
  ];
  const cellsOf = (row = "", Cell: "td" | "th") => {
    const cells = row.split("\t");
    return columns.map(({ numeric }, n) => (
      <Cell class={numeric ? "numeric" : ""} dir={numeric ? undefined : "auto"}>
        {cells[n]}
      </Cell>
    ));
  };
  const gap = (rows: number) => <tr aria-hidden style={{ height: `${rows * ROW_HEIGHT}px` }} />;
  const partly = total < sheet.rows.length || columns.length < sheet.columns.length;
  return (
    <div class="sheet" style={{ "--row-height": `${ROW_HEIGHT}px` }}>
      {sheet.above.length > 0 && (
        <div class="sheet-above" tabIndex={0}>
          {sheet.above.map(({ text, start, end }) => (
            <p dir="auto" class={text === note.title ? "sheet-title" : "muted"}>
              {span && span.start < end && start < span.end ? <mark>{text}</mark> : text}
            </p>
          ))}
        </div>
      )}
      <div
        {...reading}
        class="sheet-rows"
        onScroll={(event) => (open.scrollTop = event.currentTarget.scrollTop)}
      >
        <table
          aria-rowcount={sheet.rows.length + 1}
          style={{ width: `max(100%, ${widths.reduce((a, b) => a + b)}ch)` }}
        >
          <colgroup>
            {widths.map((width) => (
              <col style={{ width: `${width}ch` }} />
            ))}
            <col />
          </colgroup>
          {sheet.header !== undefined && (
            <thead>
              <tr aria-rowindex={1}>
                <td class="row-number" />
                {cellsOf(sheet.header, "th")}
                <td class="filler" />
              </tr>
            </thead>
          )}
          <tbody>
            {gap(shown[0] ?? 0)}
            {shown.map((index) => {
              const row = offset + index;
              return (
                <tr
                  key={row}
                  aria-rowindex={row + 2}
                  aria-current={row === opened}
                  class={cited.first <= row && row <= cited.last ? "passage" : ""}
                  onClick={() => getSelection()?.isCollapsed && setOpened(row)}
                >
                  <td class="row-number">{(row + 1).toLocaleString()}</td>
                  {cellsOf(sheet.rows[row], "td")}
                  <td class="filler" />
                </tr>
              );
            })}
            {gap(total - 1 - (shown.at(-1) ?? -1))}
          </tbody>
        </table>
      </div>
      {opened !== undefined && (
        <WholeRow sheet={sheet} row={opened} onClose={() => setOpened(undefined)} />
      )}
      <p class="sheet-size muted">
        {count(sheet.rows.length, "row")} · {count(sheet.columns.length, "column")}
        {partly && " · Too many to draw: the source has them all"}
      </p>
    </div>
  );
}

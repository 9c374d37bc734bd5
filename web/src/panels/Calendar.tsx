import { ChevronLeft, ChevronRight } from "lucide-preact";
import type { Day, Month } from "../api/types";
import { chooseInPanel, showInPanel } from "../state/panes";
import { showNote } from "../state/tabs";
import { Button, IconButton } from "../ui/Button";
import { addDays, addMonths, dayText, monthOf, today, weekday } from "../ui/dates";
import { count } from "../ui/format";
import { focusByArrows, wantsNewTab } from "../ui/keys";
import { Failure } from "../ui/Notice";
import { Mentions, NoteButton } from "./Mentions";
import { useLive, useWantedFocus } from "./usePanel";

const MOST_DOTS = 3;

/** Always six weeks, so that nothing below jumps from month to month. */
function weeksAround(day: string): string[][] {
  const first = `${monthOf(day)}-01`;
  const monday = addDays(first, -weekday(first));
  return Array.from({ length: 6 }, (_, week) =>
    Array.from({ length: 7 }, (_, offset) => addDays(monday, week * 7 + offset)),
  );
}

function dayAfter({ key, shiftKey }: KeyboardEvent, day: string): string | undefined {
  const months = { PageUp: -1, PageDown: 1 }[key];
  if (months) return addMonths(day, shiftKey ? months * 12 : months);
  const [Home, End] = [-weekday(day), 6 - weekday(day)];
  const days = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -7, ArrowDown: 7, Home, End }[key];
  return days === undefined ? undefined : addDays(day, days);
}

type GridProps = { vault: string; chosen: string; openDaily: (newTab: boolean) => void };

function Grid({ vault, chosen, openDaily }: GridProps) {
  const month = monthOf(chosen);
  const { data } = useLive<Month>(vault, "calendar", { month });
  const notesOn = new Map(data?.days.map(({ date, notes }) => [date, notes]));
  const weeks = weeksAround(chosen);
  const now = today();
  useWantedFocus("td[aria-selected=true]");

  function onKeyDown(event: KeyboardEvent) {
    const next = dayAfter(event, chosen);
    if (next) showInPanel("calendar", vault, next);
    else if (event.key === "Enter") openDaily(wantsNewTab(event));
    else return;
    event.preventDefault();
  }

  function cell(day: string) {
    const notes = notesOn.get(day) ?? 0;
    const name = dayText(day, { dateStyle: "full" });
    return (
      <td
        class={monthOf(day) === month ? "" : "muted"}
        role="gridcell"
        tabIndex={day === chosen ? 0 : -1}
        aria-selected={day === chosen}
        aria-current={day === now ? "date" : undefined}
        aria-label={notes ? `${name}, ${count(notes, "note")}` : name}
        onClick={() => showInPanel("calendar", vault, day)}
        onDblClick={() => openDaily(false)}
      >
        {Number(day.slice(-2))}
        <span style={{ "--dots": Math.min(notes, MOST_DOTS) }} />
      </td>
    );
  }

  return (
    <table class="calendar" role="grid" aria-labelledby="calendar-month" onKeyDown={onKeyDown}>
      <thead>
        <tr>
          {weeks[0]?.map((day) => (
            <th abbr={dayText(day, { weekday: "long" })}>{dayText(day, { weekday: "narrow" })}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {weeks.map((week) => (
          <tr>{week.map(cell)}</tr>
        ))}
      </tbody>
    </table>
  );
}

function NotesOfDay({ vault, day }: { vault: string; day: Day }) {
  const { daily, total, edited } = day;
  if (!daily && !total && !edited.length) return <p class="panel-empty">Nothing on this day.</p>;
  return (
    <>
      {daily && <NoteButton note={{ vault, path: daily }}>Daily note</NoteButton>}
      {total > 0 && <Mentions vault={vault} found={day} />}
      {edited.length > 0 && <h3>Last edited on this day</h3>}
      {edited.map(({ path, title }) => (
        <NoteButton note={{ vault, path }}>{title}</NoteButton>
      ))}
    </>
  );
}

export function Calendar({ vault, chosen = today() }: { vault: string; chosen?: string }) {
  const { data: day, error } = useLive<Day>(vault, "calendar", { date: chosen });
  const go = (to: string) => () => chooseInPanel("calendar", vault, to);
  const openDaily = (newTab: boolean) =>
    day?.daily && showNote({ vault, path: day.daily }, { newTab });
  return (
    <div class="panel-page">
      <div class="panel-head">
        <h2 id="calendar-month" class="truncate grow" aria-live="polite">
          {dayText(chosen, { month: "long", year: "numeric" })}
        </h2>
        <Button small kind="ghost" onClick={go(today())}>
          Today
        </Button>
        <IconButton
          small
          icon={ChevronLeft}
          label="Previous month"
          onClick={go(addMonths(chosen, -1))}
        />
        <IconButton
          small
          icon={ChevronRight}
          label="Next month"
          onClick={go(addMonths(chosen, 1))}
        />
      </div>
      <Grid vault={vault} chosen={chosen} openDaily={openDaily} />
      <div
        key={chosen}
        class="options panel-day"
        onKeyDown={(event) => focusByArrows(event, "button")}
      >
        <h2>{dayText(chosen, { weekday: "long", day: "numeric", month: "long" })}</h2>
        <Failure error={error} />
        {day && <NotesOfDay vault={vault} day={day} />}
      </div>
    </div>
  );
}

// What stands above an answer: how the notes were searched, and the best quote while it is awaited.
import {
  CalendarDays,
  Hash,
  Link2,
  ListChecks,
  ListFilter,
  PencilLine,
  Search,
  Shapes,
  SlidersHorizontal,
  User,
} from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { Details, Filter, Turn } from "../api/types";
import type { Icon } from "../ui/Button";
import { count } from "../ui/format";
import { wantsNewTab } from "../ui/keys";
import { attempt } from "../ui/Toast";
import { trailOf } from "./Citation";
import { openSource } from "./openSource";

const FILTER_ICONS: Record<Filter["kind"], Icon> = {
  tag: Hash,
  person: User,
  date: CalendarDays,
  edited: PencilLine,
  property: SlidersHorizontal,
  type: Shapes,
  link: Link2,
};

export function Aside({ icon: Glyph, children }: { icon: Icon; children: ComponentChildren }) {
  return (
    <p class="chat-notice">
      <Glyph size={13} aria-hidden />
      <span>{children}</span>
    </p>
  );
}

function FilterName({ filter: { kind, label, applied } }: { filter: Filter }) {
  const Glyph = FILTER_ICONS[kind];
  const Name = applied ? "span" : "s";
  return (
    <>
      <Name class="chat-filter" dir="auto">
        {!/^[#@]/.test(label) && <Glyph size={11} aria-hidden />}
        {label}
      </Name>{" "}
    </>
  );
}

function tallyText({ read, total }: NonNullable<Details["tally"]>) {
  if (read < total)
    return `Read ${read} of the ${count(total, "note")} that fit, so some may be missing`;
  return total === 1 ? "Read the one note that fits" : `Read all ${count(total, "note")} that fit`;
}

export function Searched({ details: { rewritten, filters = [], tally } }: { details: Details }) {
  const named = (applied: boolean) =>
    filters.filter((one) => one.applied === applied).map((one) => <FilterName filter={one} />);
  const [applied, dropped] = [named(true), named(false)];
  return (
    <>
      {rewritten && (
        <Aside icon={Search}>
          Searched for “<bdi>{rewritten}</bdi>”
        </Aside>
      )}
      {filters.length > 0 && (
        <Aside icon={ListFilter}>
          {applied.length > 0 && <>Searched only {applied}</>}
          {dropped.length > 0 && (
            <>
              {applied.length ? "· dropped" : "Dropped"} {dropped}
              for leaving too little
            </>
          )}
        </Aside>
      )}
      {tally && <Aside icon={ListChecks}>{tallyText(tally)}</Aside>}
    </>
  );
}

/** Shows until the model's first word, and stays if that never comes. */
export function BestQuote({ turn: { details, text, state, calls } }: { turn: Turn }) {
  const quote = details?.quote;
  if (!quote || calls.length || (text && state !== "running")) return null;
  return (
    <div class="chat-best" inert={text !== ""}>
      <div>
        <button onClick={(event) => void attempt(() => openSource(quote, wantsNewTab(event)))}>
          <span class="chat-best-text" dir="auto">
            {quote.plain}
          </span>
          <span class="truncate muted">Best match · {trailOf(quote)}</span>
        </button>
      </div>
    </div>
  );
}

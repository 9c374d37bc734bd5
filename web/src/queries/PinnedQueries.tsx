import { ChevronRight, Ellipsis, PinOff, SquarePen } from "lucide-preact";
import { api } from "../api/client";
import { notesVersion } from "../state/app";
import { remembered } from "../state/layout";
import { useFetched } from "../ui/hooks";
import { lazy } from "../ui/lazy";
import { MenuButton } from "../ui/Menu";
import { openQuery, unpin } from "./actions";
import "./queries.css";
import type { QueryPin } from "./types";
import { useQuery } from "./useQuery";

const FIRST_ROWS = 6;

const Results = lazy(async () => (await import("./Results")).Results);
const folded = remembered<string[]>("foldedQueries", []);

function PinnedQuery({ vault, query, title }: QueryPin & { vault: string }) {
  const queried = useQuery(vault, query, FIRST_ROWS);
  const open = !folded.value.includes(query);
  const toggle = () =>
    (folded.value = open ? [...folded.value, query] : folded.value.filter((one) => one !== query));
  const items = [
    { label: "Open in the Query tab", icon: SquarePen, run: () => openQuery(vault, query) },
    { label: "Unpin", icon: PinOff, run: () => unpin(vault, query) },
  ];
  return (
    <section class="pinned-query" aria-label={title || query}>
      <header>
        <button class="grow" aria-expanded={open} data-tip={query} onClick={toggle}>
          <ChevronRight size={13} aria-hidden />
          <span class="grow truncate">{title || query}</span>
          <span class="muted">{queried.result?.matches.toLocaleString("en")}</span>
        </button>
        <MenuButton small icon={Ellipsis} label="Query actions" items={items} />
      </header>
      {open && <Results vault={vault} queried={queried} compact />}
    </section>
  );
}

export function PinnedQueries({ vault }: { vault: string }) {
  const { data } = useFetched(
    () => api.get<{ pins: QueryPin[] }>(`/vaults/${vault}/query/pins`),
    [vault, notesVersion(vault)],
  );
  if (!data?.pins.length) return null;
  return (
    <div class="pinned-queries">
      {data.pins.map((one) => (
        <PinnedQuery key={one.query} vault={vault} {...one} />
      ))}
    </div>
  );
}

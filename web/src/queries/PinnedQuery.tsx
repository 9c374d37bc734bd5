import { ChevronRight, Ellipsis, PinOff, SquarePen } from "lucide-preact";
import { remembered } from "../state/layout";
import { MenuButton } from "../ui/Menu";
import { openQuery, unpin } from "./actions";
import "./queries.css";
import { Results } from "./Results";
import type { QueryPin } from "./types";
import { useQuery } from "./useQuery";

const FIRST_ROWS = 6;

const folded = remembered<string[]>("foldedQueries", []);

export function PinnedQuery({ vault, query, title }: QueryPin & { vault: string }) {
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

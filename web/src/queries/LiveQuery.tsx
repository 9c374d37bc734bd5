import { Download, Ellipsis, Pin, SquarePen, Table2 } from "lucide-preact";
import { MenuButton } from "../ui/Menu";
import { downloadCsv, openQuery, pin } from "./actions";
import { Results } from "./Results";
import { useQuery } from "./useQuery";

const FIRST_ROWS = 50;

/** A query in a note, drawn as its result. */
export function LiveQuery({ vault, query }: { vault: string; query: string }) {
  const queried = useQuery(vault, query, FIRST_ROWS);
  const items = [
    { label: "Open in the Query tab", icon: SquarePen, run: () => openQuery(vault, query) },
    { label: "Pin to the sidebar", icon: Pin, run: () => pin(vault, query) },
    { label: "Download as CSV", icon: Download, run: () => downloadCsv(vault, query) },
  ];
  return (
    <section class="md-block live-query" aria-label="Live query" dir="ltr">
      <header>
        <Table2 size={13} aria-hidden />
        <span class="grow truncate query-text" data-tip={query}>
          {query}
        </span>
        <span>{queried.result?.counted}</span>
        <MenuButton small icon={Ellipsis} label="Query actions" items={items} />
      </header>
      <Results vault={vault} queried={queried} />
    </section>
  );
}

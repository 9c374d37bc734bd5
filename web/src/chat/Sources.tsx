import type { Source } from "../api/types";
import { count, folderOf } from "../ui/format";
import { ObsidianLink, SourceButton, trailOf } from "./Citation";
import { Fold } from "./Fold";

function List({ label, sources }: { label: string; sources: Source[] }) {
  if (!sources.length) return null;
  return (
    <>
      <div class="chat-label">{label}</div>
      <ul class="chat-sources" aria-label={label}>
        {sources.map((source) => (
          <li key={source.n}>
            <SourceButton source={source} class="chat-source">
              <span class={`chat-citation ${source.cited ? "" : "unknown"}`}>{source.n}</span>
              <span class="truncate" dir="auto">
                {trailOf(source)}
              </span>
              <span class="truncate muted grow">{folderOf(source.path)}</span>
            </SourceButton>
            <ObsidianLink source={source} />
          </li>
        ))}
      </ul>
    </>
  );
}

type Props = { sources: Source[]; open: boolean; onToggle: (open: boolean) => void };

export function Sources({ sources, ...fold }: Props) {
  const cited = sources.filter((source) => source.cited);
  const others = sources.filter((source) => !source.cited);
  const summary = cited.length
    ? count(cited.length, "source") + (others.length ? ` · ${others.length} more read` : "")
    : `${count(others.length, "passage")} read`;
  return (
    <Fold summary={summary} {...fold}>
      <List label="Cited" sources={cited} />
      <List label="Read, but not cited" sources={others} />
    </Fold>
  );
}

import { ArrowRight } from "lucide-preact";
import type { Connection, NoteLink, Source } from "../api/types";
import { isFromDocs } from "../help/open";
import { openNote } from "../state/bridge";
import { count, folderOf } from "../ui/format";
import { wantsNewTab } from "../ui/keys";
import { attempt } from "../ui/Toast";
import { addressOf, pageOf } from "../websearch/service";
import { lookOf, ObsidianLink, SourceButton, trailOf } from "./Citation";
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
              <span class={source.cited ? lookOf(source) : "chat-citation unknown"}>
                {source.n}
              </span>
              <span class="truncate" dir="auto">
                {trailOf(source)}
              </span>
              {source.page && <span class="muted chat-page">p. {source.page}</span>}
              {isFromDocs(source) ? (
                <span class="badge tone-accent">Docs</span>
              ) : (
                <span class="truncate muted grow">
                  {addressOf(source) ?? folderOf(source.path)}
                </span>
              )}
            </SourceButton>
            <ObsidianLink source={source} />
          </li>
        ))}
      </ul>
    </>
  );
}

function End({ note: { vault_id: vault, path, title } }: { note: NoteLink }) {
  const open = (event: MouseEvent) =>
    vault && void attempt(() => openNote({ vault, path }, { newTab: wantsNewTab(event) }));
  return (
    <button class="truncate" dir="auto" disabled={!vault} onClick={open}>
      {title}
    </button>
  );
}

function Connections({ connections }: { connections: Connection[] }) {
  if (!connections.length) return null;
  return (
    <>
      <div class="chat-label">Connections</div>
      <ul class="chat-connections" aria-label="Connections">
        {connections.map(({ from, type, to }) => (
          <li>
            <End note={from} />
            <span class="muted">
              {type}
              <ArrowRight size={12} aria-hidden />
            </span>
            <End note={to} />
          </li>
        ))}
      </ul>
    </>
  );
}

type Props = {
  sources: Source[];
  connections?: Connection[];
  open: boolean;
  onToggle: (open: boolean) => void;
};

export function Sources({ sources, connections = [], ...fold }: Props) {
  const cited = sources.filter((source) => source.cited);
  const others = sources.filter((source) => !source.cited);
  const pages = cited.filter(pageOf);
  const notes = cited.filter((source) => !pageOf(source));
  const summary = [
    !cited.length && `${count(others.length, "passage")} read`,
    notes.length && count(notes.length, "source"),
    pages.length && count(pages.length, "web page"),
    cited.length && others.length && `${others.length} more read`,
    connections.length && count(connections.length, "connection"),
  ];
  return (
    <Fold summary={summary.filter(Boolean).join(" · ")} {...fold}>
      <List label="Cited" sources={notes} />
      <List label="From the web, not your notes" sources={pages} />
      <List label="Read, but not cited" sources={others} />
      <Connections connections={connections} />
    </Fold>
  );
}

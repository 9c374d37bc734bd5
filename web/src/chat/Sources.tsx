import { ArrowRight } from "lucide-preact";
import { Fragment } from "preact";
import type { Connection, NoteLink, Source } from "../api/types";
import { isFromDocs } from "../help/open";
import "../problems/disputes.css";
import type { Dispute } from "../problems/types";
import { openNote } from "../state/bridge";
import { dayText } from "../ui/dates";
import { count, folderOf } from "../ui/format";
import { wantsNewTab } from "../ui/keys";
import { attempt } from "../ui/Toast";
import { addressOf, pageOf } from "../websearch/service";
import { lookOf, ObsidianLink, SourceButton, trailOf } from "./Citation";
import { Fold } from "./Fold";

type Objection = Dispute & { source?: Source };

function Otherwise({ objection: { source, value, date } }: { objection: Objection }) {
  if (!source) return null;
  return (
    <li class="chat-dispute">
      <SourceButton source={source} class="tone-warning truncate">
        {source.title} says {value}
        {date && ` (${dayText(date)})`}
      </SourceButton>
    </li>
  );
}

type ListProps = { label: string; sources: Source[]; objections: Objection[] };

function List({ label, sources, objections }: ListProps) {
  if (!sources.length) return null;
  return (
    <>
      <div class="chat-label">{label}</div>
      <ul class="chat-sources" aria-label={label}>
        {sources.map((source) => (
          <Fragment key={source.n}>
            <li>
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
            {objections.map((one) => one.n === source.n && <Otherwise objection={one} />)}
          </Fragment>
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
  disputes?: Dispute[];
  open: boolean;
  onToggle: (open: boolean) => void;
};

export function Sources({ sources, connections = [], disputes = [], ...fold }: Props) {
  const objections = disputes.map((one) => ({
    ...one,
    source: sources.find(({ n }) => n === one.other),
  }));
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
      <List label="Cited" sources={notes} objections={objections} />
      <List label="From the web, not your notes" sources={pages} objections={objections} />
      <List label="Read, but not cited" sources={others} objections={objections} />
      <Connections connections={connections} />
    </Fold>
  );
}

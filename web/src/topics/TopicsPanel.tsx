// The sidebar's view of the topics that a vault's notes fall into.
import { signal } from "@preact/signals";
import { MessageSquare } from "lucide-preact";
import { useState } from "preact/hooks";
import { Detail, NoteButton } from "../panels/Mentions";
import { useMatching } from "../panels/Names";
import { useLive, useWantedFocus } from "../panels/usePanel";
import { vaultById } from "../state/app";
import { requestChat } from "../state/dock";
import { showInPanel } from "../state/panes";
import { Button } from "../ui/Button";
import { count } from "../ui/format";
import { useLasting } from "../ui/hooks";
import { focusByArrows } from "../ui/keys";
import { Failure } from "../ui/Notice";
import { withCode } from "../ui/withCode";
import "./topics.css";

type Listed = { count: number; notes: { path: string; title: string }[] };
type Topic = Listed & { id: string; label: string; keywords: string[] };
type Topics = { topics: Topic[]; loose: Listed; by_meaning: boolean };

const PAGE = 200;
const MOST_ASKED = 10_000;
const LOOSE = { id: "loose", label: "In no topic", keywords: [] };
const query = signal("");

/** Also follows the background jobs, which can change topics while no note changes. */
function useTopics<T>(vault: string, route: string, notes: number) {
  return useLive<T>(vault, route, { notes: String(notes) }, vaultById(vault)?.insight);
}

function OneTopic({ vault, topic }: { vault: string; topic: Topic }) {
  const [wanted, setWanted] = useState(PAGE);
  const { data, error } = useTopics<Listed & { summary?: string }>(
    vault,
    `topics/${topic.id}`,
    topic.count,
  );
  const notes = data?.notes ?? topic.notes;
  function ask() {
    requestChat({ kind: "new" });
    requestChat({ kind: "notes", notes: notes.map(({ path }) => ({ vault, path })) });
  }
  return (
    <Detail title={topic.label} back="All topics" onBack={() => showInPanel("topics", vault)}>
      <Failure error={error} />
      {data?.summary && (
        <p class="topic-about" dir="auto">
          {withCode(data.summary)}
        </p>
      )}
      {topic.keywords.length > 0 && (
        <ul class="topic-keywords" aria-label="Keywords">
          {topic.keywords.map((keyword) => (
            <li key={keyword}>
              <bdi>{keyword}</bdi>
            </li>
          ))}
        </ul>
      )}
      {topic.count <= MOST_ASKED && (
        <div class="topic-actions">
          <Button small icon={MessageSquare} disabled={!data} onClick={ask}>
            Ask about these notes
          </Button>
        </div>
      )}
      <h3>
        {count(topic.count, "note")}
        {topic.id !== LOOSE.id && ", the most typical first"}
      </h3>
      {notes.slice(0, wanted).map(({ path, title }) => (
        <NoteButton key={path} note={{ vault, path }}>
          {title || path}
        </NoteButton>
      ))}
      {notes.length > wanted && (
        <Button small kind="ghost" onClick={() => setWanted(wanted * 3)}>
          Show more
        </Button>
      )}
    </Detail>
  );
}

function TopicRow({ vault, topic }: { vault: string; topic: Topic }) {
  return (
    <button class="option topic-row" onClick={() => showInPanel("topics", vault, topic.id)}>
      <bdi class="topic-label">{topic.label}</bdi>
      <span class="panel-count">{topic.count.toLocaleString()}</span>
      <span class="topic-examples truncate">
        {topic.notes.map(({ title }) => title).join(" · ")}
      </span>
    </button>
  );
}

export function TopicsPanel({ vault, chosen }: { vault: string; chosen?: string }) {
  const { data, error } = useTopics<Topics>(vault, "topics", 3);
  const slow = useLasting(!data && !error, 300);
  const matching = useMatching(data?.topics, query.value, (topic) => [
    topic.label,
    ...topic.keywords,
    ...topic.notes.map(({ title }) => title),
  ]);
  const loose = data?.topics.length && data.loose.count ? [{ ...LOOSE, ...data.loose }] : [];
  const open = [...(data?.topics ?? []), ...loose].find(({ id }) => id === chosen);
  useWantedFocus(open ? ".panel-back" : ".input");
  const none = query.value
    ? "Nothing matches."
    : "No topics yet. They appear once notes link to each other or are alike.";
  return (
    <>
      <div
        class="panel-page"
        hidden={open !== undefined}
        onKeyDown={(event) => focusByArrows(event, "input, button")}
      >
        <div class="search-box">
          <input
            class="input"
            aria-label="Filter the topics"
            placeholder="Filter topics…"
            value={query.value}
            onInput={(event) => (query.value = event.currentTarget.value)}
          />
        </div>
        <Failure error={error} />
        {slow && <p class="panel-empty">Finding topics…</p>}
        {matching?.length === 0 && <p class="panel-empty">{none}</p>}
        <div class="options">
          {[...(matching ?? []), ...(query.value ? [] : loose)].map((topic) => (
            <TopicRow key={topic.id} vault={vault} topic={topic} />
          ))}
        </div>
      </div>
      {open && <OneTopic key={open.id} vault={vault} topic={open} />}
    </>
  );
}

// The tab in which a query is written, with its result as it is typed.
import { Download } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { openHelp } from "../help/open";
import { lastNote } from "../state/bridge";
import { Button } from "../ui/Button";
import { attempt } from "../ui/Toast";
import { downloadCsv, drafted } from "./actions";
import { KeepButtons } from "./KeepQuery";
import { Results } from "./Results";
import { useQuery } from "./useQuery";

const FIRST_ROWS = 100;
const PAUSE_MS = 250;

const EXAMPLES = [
  "tasks where open and due <= next 7 days",
  "tasks where open group by people count",
  "notes where modified in this week sort by modified desc",
  "notes group by tags count",
  "notes sort by backlink_count desc limit 10",
  "properties group by name count",
  "problems group by kind count",
  "Which notes have no tags?",
];

function Answer({ vault, text }: { vault: string; text: string }) {
  const queried = useQuery(vault, text, FIRST_ROWS);
  const { query, counted } = queried.result ?? {};
  const asked = query === text ? undefined : text;
  return (
    <>
      {query && (
        <div class="query-buttons">
          <span class="grow muted" role="status">
            {counted}
            {asked && <span class="query-text"> · {query}</span>}
          </span>
          <KeepButtons vault={vault} query={query} title={asked} note={lastNote.value} />
          <Button
            small
            icon={Download}
            onClick={() => void attempt(() => downloadCsv(vault, query))}
          >
            CSV
          </Button>
        </div>
      )}
      <div class="live-query">
        <Results vault={vault} queried={queried} />
      </div>
    </>
  );
}

export function QueryPane({ vault }: { vault: string }) {
  const text = drafted.value;
  const [settled, setSettled] = useState(text);
  const input = useRef<HTMLTextAreaElement>(null);
  useEffect(() => input.current?.focus(), []);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return (
    <div class="note-pane query-pane">
      <div>
        <textarea
          ref={input}
          aria-label="Query"
          placeholder="notes, tasks, properties, links, rows or problems, and then where…"
          spellcheck={false}
          rows={2}
          value={text}
          onInput={(event) => (drafted.value = event.currentTarget.value)}
        />
        {settled.trim() ? (
          <Answer vault={vault} text={settled} />
        ) : (
          <div class="query-examples" role="group" aria-label="Examples">
            <p>
              Write a query, ask in plain words, or start from one of these.{" "}
              <button
                class="link-button"
                onClick={() => void attempt(() => openHelp({ address: "queries" }))}
              >
                How queries are written
              </button>
            </p>
            {EXAMPLES.map((example) => (
              <button class="query-text" onClick={() => setSettled((drafted.value = example))}>
                {example}
              </button>
            ))}
          </div>
        )}
      </div>
    </div>
  );
}

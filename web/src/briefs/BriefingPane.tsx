import { MessageSquare } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { api } from "../api/client";
import { appState, notesVersion } from "../state/app";
import { requestChat } from "../state/dock";
import { Button } from "../ui/Button";
import { capitalised } from "../ui/format";
import { useFetched } from "../ui/hooks";
import { Lines } from "./Lines";
import type { Briefing } from "./types";

const LINES_AT_FIRST = 20;
const MOST_LINES = 1000;

const KINDS = {
  day: { label: "My day", command: "/brief", choices: ["today", "tomorrow"] },
  changes: {
    label: "What changed",
    command: "/changes",
    choices: ["7 days", "today", "yesterday", "30 days"],
  },
};

/** So that a tab which is left open over night goes on to the new day. */
function useToday() {
  const [day, setDay] = useState(() => new Date().toDateString());
  useEffect(() => {
    const timer = setInterval(() => setDay(new Date().toDateString()), 60_000);
    return () => clearInterval(timer);
  }, []);
  return day;
}

function BriefingPane({ vault, kind }: { vault: string; kind: keyof typeof KINDS }) {
  const { label, command, choices } = KINDS[kind];
  const [when, setWhen] = useState(choices[0] ?? "");
  const [limit, setLimit] = useState(LINES_AT_FIRST);
  const { data, error } = useFetched(
    () => api.get<Briefing>(`/vaults/${vault}/briefing/${kind}`, { when, limit }),
    [vault, when, limit, notesVersion(vault), useToday()],
  );
  const askChat = () =>
    requestChat({
      kind: "ask",
      question: `${command} ${when}`,
      scope: { kind: "vault", vaults: [vault], notes: [] },
    });
  return (
    <div class="note-pane" role="tabpanel" aria-label={label}>
      <div class="note-bar">
        <div class="brief-choices grow" role="group" aria-label="When">
          {choices.map((one) => (
            <Button small kind="ghost" aria-pressed={one === when} onClick={() => setWhen(one)}>
              {capitalised(one)}
            </Button>
          ))}
        </div>
        {appState.value.ai && (
          <Button small kind="ghost" icon={MessageSquare} onClick={askChat}>
            In the chat
          </Button>
        )}
      </div>
      <div class="brief-page" tabIndex={0}>
        {error && <p class="tone-danger">{capitalised(error)}</p>}
        {data && <h1>{data.title}</h1>}
        {data?.nothing && <p>{data.nothing}</p>}
        {data?.sections.map(({ title, total, lines }) => (
          <section aria-label={title}>
            <h2>
              {title} <span>{total.toLocaleString()}</span>
            </h2>
            <Lines vault={vault} lines={lines} newTab />
            {lines.length < total && limit < MOST_LINES && (
              <Button small kind="ghost" onClick={() => setLimit(Math.min(4 * limit, MOST_LINES))}>
                Show more
              </Button>
            )}
          </section>
        ))}
        {data?.remarks.map((remark) => (
          <p class="brief-aside">{remark}</p>
        ))}
      </div>
    </div>
  );
}

export const DayPane = ({ vault }: { vault: string }) => <BriefingPane vault={vault} kind="day" />;
export const ChangesPane = ({ vault }: { vault: string }) => (
  <BriefingPane vault={vault} kind="changes" />
);

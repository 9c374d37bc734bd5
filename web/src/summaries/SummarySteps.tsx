// Under a summary or its plan, what may follow; under an answer from topics, their notes.
import { FilePlus2, ListChecks, ScrollText } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Turn } from "../api/types";
import { aiOn, ask } from "../chat/ask";
import { focusComposer } from "../chat/draft";
import { Fold } from "../chat/Fold";
import { saveAnswer } from "../chat/keep";
import { openNote } from "../state/bridge";
import { Button } from "../ui/Button";
import { count } from "../ui/format";
import { wantsNewTab } from "../ui/keys";
import { attempt } from "../ui/Toast";
import "./summaries.css";
import type { SummaryDetails, TopicUsed } from "./types";

const DIGEST_TIP = "Decisions, open items, ideas, contradictions and open questions";

const send = (message: string) => () => {
  focusComposer();
  void ask(message);
};

function Topic({ topic: { label, notes, count: all, vault_id: vault } }: { topic: TopicUsed }) {
  return (
    <li>
      <p dir="auto">
        {label} <span class="muted">· {count(all, "note")}</span>
      </p>
      <div class="topic-notes">
        {notes.map(({ path, title }) => (
          <button
            class="truncate"
            dir="auto"
            data-tip={path}
            onClick={(event) =>
              void attempt(() => openNote({ vault, path }, { newTab: wantsNewTab(event) }))
            }
          >
            {title}
          </button>
        ))}
        {all > notes.length && <span class="muted">and {all - notes.length} more</span>}
      </div>
    </li>
  );
}

function Topics({ used }: NonNullable<SummaryDetails["topics"]>) {
  const [open, setOpen] = useState(false);
  return (
    <Fold summary={`${count(used.length, "topic")}, with notes`} open={open} onToggle={setOpen}>
      <ul class="topics-used" aria-label="Topics">
        {used.map((topic) => (
          <Topic topic={topic} />
        ))}
      </ul>
    </Fold>
  );
}

export function SummarySteps({ turn, latest }: { turn: Turn; latest: boolean }) {
  const { summary_plan: plan, summary, topics } = turn.details ?? {};
  const offered = latest && aiOn.value;
  if (topics) return <Topics {...topics} />;
  if (plan && offered) {
    return (
      <div class="chat-shortcuts" role="group" aria-label="Write the summary">
        <Button small icon={ScrollText} data-tip="Flowing text" onClick={send("Overview")}>
          Write an overview
        </Button>
        <Button small icon={ListChecks} data-tip={DIGEST_TIP} onClick={send("Digest")}>
          Write a digest
        </Button>
      </div>
    );
  }
  if (!summary) return null;
  const digest = summary.shape === "overview" && summary.request?.replace(" ", " --digest ");
  return (
    <div class="chat-shortcuts">
      <Button small icon={FilePlus2} onClick={() => void attempt(() => saveAnswer(turn))}>
        Save as a note…
      </Button>
      {offered && digest && (
        <Button small icon={ListChecks} data-tip={DIGEST_TIP} onClick={send(digest)}>
          Decisions and open items
        </Button>
      )}
    </div>
  );
}

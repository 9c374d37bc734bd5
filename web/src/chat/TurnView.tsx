import type { Signal } from "@preact/signals";
import {
  BookmarkPlus,
  CalendarPlus,
  CircleAlert,
  Cloud,
  Copy,
  FileInput,
  FilePlus2,
  Info,
  RefreshCw,
  TriangleAlert,
} from "lucide-preact";
import { useMemo, useState } from "preact/hooks";
import type { Turn } from "../api/types";
import { Markdown } from "../markdown/Markdown";
import { activeNote } from "../state/bridge";
import { Button, IconButton } from "../ui/Button";
import { capitalised, modelLabel, noteName } from "../ui/format";
import { MenuButton } from "../ui/Menu";
import { attempt, copyText } from "../ui/Toast";
import { aiOn, rerun } from "./ask";
import { Citation } from "./Citation";
import { focusComposer } from "./draft";
import { captureToToday, copyAnswer, insertIntoOpenNote, saveAnswer } from "./keep";
import { Question } from "./Question";
import { Sources } from "./Sources";
import { Steps } from "./Steps";
import { usageText } from "./wording";

const BADGES = {
  check_citations: ["Check the citations", "Parts of this answer may not match what they cite."],
  unverified: ["Unverified", "This answer cites none of the passages that were read."],
  no_match: ["Not from your notes", "Nothing in your notes matched this question."],
};

const askAgain = (turn: Turn) => void attempt(() => rerun(turn).then(focusComposer));

function Answer({ turn }: { turn: Turn }) {
  const { sources, scope, text } = turn;
  const streaming = turn.state === "running";
  const answer = useMemo(
    () => ({
      sources: sources.map(({ n }) => n),
      cite: (marker: string) => <Citation source={sources.find(({ n }) => n === Number(marker))} />,
      streaming,
    }),
    [sources, streaming],
  );
  const vault = sources.find((source) => source.vault_id)?.vault_id ?? scope.vaults[0] ?? "";
  return <Markdown text={text} vault={vault} answer={answer} />;
}

function Caution({ turn: { status, cautions }, onClick }: { turn: Turn; onClick: () => void }) {
  const [label, meaning] = status && status !== "grounded" ? BADGES[status] : [];
  if (!label && !cautions.length) return null;
  return (
    <div class="chat-caution">
      <button class="badge tone-warning" onClick={onClick}>
        <TriangleAlert size={12} aria-hidden />
        {label ?? "Take care"}
      </button>
      {(cautions.length ? cautions : [meaning]).map((text) => (
        <p>{text}</p>
      ))}
    </div>
  );
}

function Failure({ turn }: { turn: Turn }) {
  const reason = capitalised(turn.error ?? "The answer failed.");
  return (
    <div class="chat-failure tone-danger">
      <CircleAlert size={15} aria-hidden />
      <p class="grow">{reason}</p>
      <IconButton small icon={Copy} label="Copy error" onClick={() => void copyText(reason)} />
      <Button small disabled={!aiOn.value} onClick={() => askAgain(turn)}>
        Retry
      </Button>
    </div>
  );
}

function Footer({ turn }: { turn: Turn }) {
  const { model, usage, text, state } = turn;
  const ways = () => [
    { label: "Save as a new note…", icon: FilePlus2, run: () => saveAnswer(turn) },
    {
      label: `Insert into ${activeNote.value ? noteName(activeNote.value.path) : "the open note"}`,
      icon: FileInput,
      disabled: !activeNote.value,
      run: () => insertIntoOpenNote(turn),
    },
    { label: "Capture to today’s note", icon: CalendarPlus, run: () => captureToToday(turn) },
  ];
  const where =
    model &&
    `${model.name}, ${model.local ? "on" : "off"} this machine${usage ? `. Tokens: ${usageText(usage)}` : ""}`;
  return (
    <div class="chat-footer">
      {text && (
        <IconButton small icon={Copy} label="Copy answer" onClick={() => void copyAnswer(turn)} />
      )}
      {state !== "failed" && (
        <IconButton
          small
          icon={RefreshCw}
          label="Regenerate"
          disabled={!aiOn.value}
          onClick={() => askAgain(turn)}
        />
      )}
      {text && <MenuButton small icon={BookmarkPlus} label="Keep this answer" items={ways} />}
      <span class="chat-usage" data-tip={where}>
        {model?.local === false && <Cloud size={12} role="img" aria-label="Off this machine" />}
        <span class="truncate">
          {model ? modelLabel(model.name) : text && "Quoted from your notes"}
        </span>
        {usage && model && <span>· {usageText(usage)}</span>}
      </span>
    </div>
  );
}

export function TurnView({ turn: { value: turn } }: { turn: Signal<Turn> }) {
  const [sourcesOpen, setSourcesOpen] = useState(false);
  const over = turn.state !== "running";
  return (
    <>
      <Question turn={turn} />
      <Steps turn={turn} />
      {turn.notices.map((notice) => (
        <p class="chat-notice">
          <Info size={13} aria-hidden />
          {capitalised(notice)}
        </p>
      ))}
      {turn.text && <Answer turn={turn} />}
      {turn.state === "failed" && <Failure turn={turn} />}
      {over && <Caution turn={turn} onClick={() => setSourcesOpen(true)} />}
      {over && turn.sources.length > 0 && (
        <Sources sources={turn.sources} open={sourcesOpen} onToggle={setSourcesOpen} />
      )}
      {over && <Footer turn={turn} />}
    </>
  );
}

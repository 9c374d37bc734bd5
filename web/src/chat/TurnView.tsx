import { useComputed, type Signal } from "@preact/signals";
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
  Telescope,
} from "lucide-preact";
import { useState } from "preact/hooks";
import { RecoveredChanges } from "../agents/RecoveredChanges";
import type { Turn } from "../api/types";
import { Changes } from "../assistant/Changes";
import { NextSteps, Steering, Work } from "../assistant/Work";
import { Stalled } from "../compare/Stalled";
import { ContextButton } from "../models/ContextView";
import { Divider } from "../privacy/Switches";
import { KeepQuery } from "../queries/KeepQuery";
import { activeNote } from "../state/bridge";
import { SummarySteps } from "../summaries/SummarySteps";
import { Button, IconButton } from "../ui/Button";
import { capitalised, modelLabel, noteName } from "../ui/format";
import { MenuButton } from "../ui/Menu";
import { attempt, copyText } from "../ui/Toast";
import { lazy } from "../ui/lazy";
import { aiOn, canDigDeeper, digDeeper, hasChanges, rerun } from "./ask";
import { Caution, hasCaution } from "./Caution";
import { turns } from "./conversation";
import { focusComposer } from "./draft";
import { captureToToday, copyAnswer, insertIntoOpenNote, saveAnswer } from "./keep";
import { NoteCard } from "./NoteCard";
import { Question } from "./Question";
import { Aside, BestQuote, Searched } from "./Searched";
import { Sources } from "./Sources";
import { Steps } from "./Steps";
import { usageText } from "./wording";

const Comparison = lazy(async () => (await import("../compare/Comparison")).Comparison);

const askAgain = (turn: Turn) => void attempt(() => rerun(turn).then(focusComposer));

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

function Footer({ turn, deeper }: { turn: Turn; deeper: boolean }) {
  const { model, usage, text, state, details, sources } = turn;
  const quoted = sources.length > 0 && !details?.card && !details?.scan;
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
      {state !== "failed" && !hasChanges(turn) && (
        <IconButton
          small
          icon={RefreshCw}
          label="Regenerate"
          disabled={!aiOn.value}
          onClick={() => askAgain(turn)}
        />
      )}
      {deeper && (
        <IconButton
          small
          icon={Telescope}
          label="Dig deeper"
          data-tip="Dig deeper: ask again with a wider search"
          onClick={() => void attempt(() => digDeeper(turn).then(focusComposer))}
        />
      )}
      {text && <MenuButton small icon={BookmarkPlus} label="Keep this answer" items={ways} />}
      <ContextButton spent={details?.context} />
      <span class="chat-usage" data-tip={where}>
        {model?.local === false && <Cloud size={12} role="img" aria-label="Off this machine" />}
        <span class="truncate">
          {model
            ? details?.answers
              ? `${details.answers.length} models`
              : modelLabel(model.name)
            : text &&
              (quoted
                ? `Quoted from ${details?.docs ? "the docs" : sources[0]?.url ? "the web" : "your notes"}`
                : "No model was asked")}
        </span>
        {usage && model && <span>· {usageText(usage)}</span>}
      </span>
    </div>
  );
}

export function TurnView({ turn: shown }: { turn: Signal<Turn> }) {
  const turn = shown.value;
  const { details = {}, sources, state } = turn;
  const latest = useComputed(() => turns.value.at(-1) === shown).value;
  const [sourcesOpen, setSourcesOpen] = useState(false);
  const over = state !== "running";
  const card = details.card?.notes.length ? details.card : undefined;
  const cautioned = over && !details.scan && !details.answers && hasCaution(turn);
  return (
    <>
      <Divider turn={shown} />
      <Question turn={turn} />
      <Steering lines={turn.steering} />
      <Steps turn={turn} />
      <Searched details={details} />
      {turn.notices.map((notice) => (
        <Aside icon={Info}>{capitalised(notice)}</Aside>
      ))}
      <Stalled turn={turn} />
      {!details.answers && <BestQuote turn={turn} />}
      {card && over && <NoteCard turn={turn} card={card} latest={latest} />}
      {details.answers ? <Comparison turn={shown} /> : !card && <Work turn={turn} />}
      {state === "failed" && <Failure turn={turn} />}
      {over && (hasChanges(turn) ? <Changes turn={turn} /> : <RecoveredChanges turn={turn} />)}
      {over && <KeepQuery turn={turn} />}
      {over && <NextSteps turn={turn} latest={latest} />}
      {state === "done" && <SummarySteps turn={turn} latest={latest} />}
      {cautioned && <Caution turn={turn} onClick={() => setSourcesOpen(true)} />}
      {over && !card && sources.length > 0 && (
        <Sources
          sources={sources}
          connections={details.connections}
          disputes={details.disputes}
          open={sourcesOpen}
          onToggle={setSourcesOpen}
        />
      )}
      {over && <Footer turn={turn} deeper={latest && !cautioned && canDigDeeper(turn)} />}
    </>
  );
}

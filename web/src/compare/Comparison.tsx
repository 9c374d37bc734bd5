import type { Signal } from "@preact/signals";
import { Check, CircleAlert, CircleCheck, Copy, Maximize2, TriangleAlert } from "lucide-preact";
import { useMemo, useState } from "preact/hooks";
import { api } from "../api/client";
import type { Turn } from "../api/types";
import { Answer } from "../chat/Answer";
import { BADGES, linesOf } from "../chat/Caution";
import { reload } from "../chat/conversation";
import { focusComposer } from "../chat/draft";
import { Fold } from "../chat/Fold";
import { copyAnswer } from "../chat/keep";
import { costText, duration, usageText } from "../chat/wording";
import { Button, IconButton } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { capitalised, count, modelLabel } from "../ui/format";
import { attempt } from "../ui/Toast";
import { Where } from "./Where";
import { useAnswers } from "./live";
import type { ComparedAnswer } from "./types";

function costOf({ model, usage }: ComparedAnswer) {
  const dollars = usage?.dollars;
  if (dollars !== undefined) return costText(dollars);
  return usage && !model?.local ? "cost unknown" : undefined;
}

function progressOf({ state, text, reasoning, step }: ComparedAnswer) {
  if (state === "waiting") return "Waiting for its turn";
  if (text) return "Writing";
  return reasoning ? "Thinking" : (step ?? "Reading");
}

function Verdict({ turn }: { turn: Turn }) {
  const { status = "grounded", details } = turn;
  const claims = details?.claims?.length ?? 0;
  const [label, meaning] = status === "grounded" ? [] : BADGES[status];
  return (
    <div class="chat-caution">
      <div class="row">
        <span class={`badge ${label ? "tone-warning" : "tone-success"}`} data-tip={meaning}>
          {label ? <TriangleAlert size={12} aria-hidden /> : <CircleCheck size={12} aria-hidden />}
          {label ?? (claims ? `${count(claims, "claim")} supported` : "Cites your notes")}
        </span>
      </div>
      {linesOf(turn).map((line) => (
        <p>{line}</p>
      ))}
    </div>
  );
}

type ColumnProps = { turn: Turn; answer: ComparedAnswer; chosen: boolean; pick: () => unknown };

function Column({ turn, answer, chosen, pick }: ColumnProps) {
  const { state, model, text, reasoning, claims, cited, usage, milliseconds } = answer;
  const [thoughtsOpen, setThoughtsOpen] = useState(false);
  const name = modelLabel(model?.name ?? answer.choice);
  const drawn = useMemo(
    () => ({
      details: { claims },
      sources: turn.sources.map((one) => ({ ...one, cited: cited?.includes(one.n) ?? false })),
    }),
    [claims, cited, turn.sources],
  );
  const own: Turn = {
    ...turn,
    ...drawn,
    text,
    state: state === "waiting" ? "running" : state,
    status: answer.status,
    cautions: answer.cautions ?? [],
  };
  const facts = [
    state === "stopped" && "Stopped",
    milliseconds && duration(milliseconds),
    costOf(answer),
  ];
  return (
    <section class="compare-column" aria-label={name} aria-current={chosen || undefined}>
      <header>
        <div class="row">
          {model && <Where local={model.local} />}
          <strong class="truncate" data-tip={answer.choice}>
            {name}
          </strong>
        </div>
        {own.state === "running" ? (
          <span class="chat-waiting muted">{progressOf(answer)}</span>
        ) : (
          <span class="muted" data-tip={usage && `Tokens: ${usageText(usage)}`}>
            {facts.filter(Boolean).join(" · ")}
          </span>
        )}
      </header>
      {reasoning && (
        <Fold summary="Reasoning" open={thoughtsOpen} onToggle={setThoughtsOpen}>
          <p class="muted compare-reasoning" dir="auto">
            {reasoning.trim()}
          </p>
        </Fold>
      )}
      <Answer turn={own} from={0} />
      {answer.error && (
        <div class="chat-failure tone-danger">
          <CircleAlert size={15} aria-hidden />
          <p class="grow">{capitalised(answer.error)}</p>
        </div>
      )}
      {state === "done" && <Verdict turn={own} />}
      {state === "done" && turn.state !== "running" && (
        <footer class="row">
          <Button
            small
            icon={chosen ? Check : undefined}
            disabled={chosen}
            onClick={() => void attempt(pick)}
          >
            {chosen ? "Chosen" : "Continue with this"}
          </Button>
          <IconButton
            small
            icon={Copy}
            label="Copy this answer"
            onClick={() => void copyAnswer(own)}
          />
        </footer>
      )}
    </section>
  );
}

/** The answers of several models to one question, side by side where there is room. */
export function Comparison({ turn: shown }: { turn: Signal<Turn> }) {
  const turn = shown.value;
  const answers = useAnswers(turn);
  const [wide, setWide] = useState(false);
  const { chosen, picked } = turn.details ?? {};
  const pick = async (answer: number) => {
    shown.value = await api.post<Turn>(`/turns/${turn.id}/pick`, { answer });
    setWide(false);
    await reload();
    focusComposer();
  };
  const columns = (
    <div class="compare-columns">
      {answers.map((answer, at) => (
        <Column
          turn={turn}
          answer={answer}
          chosen={!!picked && chosen === at}
          pick={() => pick(at)}
        />
      ))}
    </div>
  );
  const first = chosen === undefined || picked ? undefined : answers[chosen]?.model?.name;
  return (
    <>
      {columns}
      <div class="row muted compare-note">
        <span class="grow">
          All read the same passages.
          {first && ` Until you choose, the chat builds on the answer of ${modelLabel(first)}.`}
        </span>
        <IconButton
          small
          icon={Maximize2}
          label="Show side by side"
          onClick={() => setWide(true)}
        />
      </div>
      {wide && (
        <Dialog title="Compared answers" class="compare-wide" onClose={() => setWide(false)}>
          {columns}
        </Dialog>
      )}
    </>
  );
}

// A turn's text with its calls in their places, and what may follow from it.
import { CirclePause, CornerDownRight, Plus } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { Turn } from "../api/types";
import { Answer } from "../chat/Answer";
import { aiOn, ask, carryOn } from "../chat/ask";
import { focusComposer } from "../chat/draft";
import { Button } from "../ui/Button";
import { capitalised } from "../ui/format";
import { WebOffer } from "../websearch/WebOffer";
import { CallStep } from "./CallStep";

export function Work({ turn }: { turn: Turn }) {
  const pieces: ComponentChildren[] = [];
  let from = 0;
  for (const [at, calls] of Map.groupBy(turn.calls, (call) => call.at)) {
    if (at > from) pieces.push(<Answer key={from} turn={turn} from={from} to={at} />);
    pieces.push(
      <div key={calls[0]?.id} class="calls">
        {calls.map((call) => (
          <CallStep
            key={call.id}
            call={call}
            live={turn.state === "running"}
            sent={turn.details?.sent?.calls[call.id]}
          />
        ))}
      </div>,
    );
    from = Math.max(from, at);
  }
  return <>{[...pieces, <Answer key={from} turn={turn} from={from} />]}</>;
}

export function Steering({ lines }: { lines: string[] }) {
  return (
    <>
      {lines.map((line) => (
        <div class="chat-bubble steering">
          <CornerDownRight size={13} class="muted" role="img" aria-label="Added while it ran" />
          <p dir="auto">{line}</p>
        </div>
      ))}
    </>
  );
}

export function NextSteps({ turn, latest }: { turn: Turn; latest: boolean }) {
  const { limit, suggested_tasks: tasks = [], web_offer: offer } = turn.details ?? {};
  const offered = latest && aiOn.value;
  const then = (start: () => unknown) => () => {
    focusComposer();
    start();
  };
  return (
    <>
      {limit && (
        <div class="chat-strip tone-warning">
          <CirclePause size={13} aria-hidden />
          <span class="grow">{capitalised(limit.text)}</span>
          {offered && (
            <Button small onClick={then(() => carryOn(turn))}>
              Continue
            </Button>
          )}
        </div>
      )}
      {offered && offer && <WebOffer query={offer.query} />}
      {offered && tasks.length > 0 && (
        <div class="chat-shortcuts" role="group" aria-label="Suggested tasks">
          {tasks.map((task) => (
            <Button
              small
              icon={Plus}
              data-tip="Add this as a task"
              onClick={then(() => ask(`/todo ${task}`))}
            >
              <span class="truncate">{task}</span>
            </Button>
          ))}
        </div>
      )}
    </>
  );
}

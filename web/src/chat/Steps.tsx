import { useEffect, useState } from "preact/hooks";
import type { Turn } from "../api/types";
import { openCardOf } from "../assistant/cards";
import { filesSent, SentMark, SentSummary } from "../privacy/Sent";
import { Fold } from "./Fold";
import { reconnecting } from "./follow";
import { duration } from "./wording";

function Elapsed({ since }: { since: number }) {
  const [now, setNow] = useState(Date.now());
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  return now - since < 1000 ? null : <span>{duration(now - since).replace(/\.\d/, "")}</span>;
}

function waitingFor({ text, reasoning, steps, calls }: Turn): string {
  if (reconnecting.value) return "Connecting again";
  if (calls.some(openCardOf)) return "Waiting for you";
  if (calls.length) return "Working";
  if (text) return "Writing";
  return reasoning ? "Thinking" : (steps.at(-1)?.text ?? "Starting");
}

/** The status line while a turn runs. Afterwards, how long it took, opening into its steps. */
export function Steps({ turn }: { turn: Turn }) {
  const [chosen, setChosen] = useState<boolean>();
  const running = turn.state === "running";
  const thinking = running && !turn.text && !turn.calls.length && turn.reasoning !== "";
  const verb =
    turn.state === "stopped" ? "Stopped after" : turn.state === "failed" ? "Failed after" : "Took";
  const summary = running ? (
    <>
      <span class="chat-waiting truncate">{waitingFor(turn)}</span>
      <Elapsed since={turn.started} />
    </>
  ) : (
    `${verb} ${duration(turn.milliseconds)}${turn.deeper ? " · dug deeper" : ""}${turn.reasoning ? " · with reasoning" : ""}`
  );
  return (
    <Fold
      summary={
        <>
          {summary}
          {turn.details?.sent && <SentMark always files={filesSent(turn)} />}
        </>
      }
      open={chosen ?? thinking}
      onToggle={setChosen}
    >
      <div class="chat-steps">
        <ol>
          {turn.steps.map(({ text, at }, i) => {
            const until = turn.steps[i + 1]?.at ?? (running ? undefined : turn.milliseconds);
            return (
              <li class="row">
                <span class="grow">{text}</span>
                {until !== undefined && duration(until - at)}
              </li>
            );
          })}
        </ol>
        <SentSummary turn={turn} />
        {turn.reasoning && <p dir="auto">{turn.reasoning.trim()}</p>}
      </div>
    </Fold>
  );
}

import { Ban, ChevronRight, CircleAlert, LoaderCircle } from "lucide-preact";
import { useState } from "preact/hooks";
import { duration } from "../chat/wording";
import { SentMark } from "../privacy/Sent";
import { capitalised } from "../ui/format";
import { openCardOf } from "./cards";
import { CardView } from "./CardView";
import { Files } from "./Files";
import type { Call } from "./types";
import { iconOf, indented, toolLabel } from "./wording";

const OUTCOMES = { staged: "for review", denied: "not done", failed: "failed", cut: "cut short" };

function Particulars({ call: { tool, arguments: given, result, files, card } }: { call: Call }) {
  const shown = files ?? (card?.kind === "approval" ? card.files : []);
  return (
    <div class="call-body">
      <Files files={shown} />
      <p>Arguments of {tool}</p>
      <pre class="raw" tabIndex={0}>
        {indented(given)}
      </pre>
      {result && (
        <>
          <p>Result</p>
          <pre class="raw" tabIndex={0} dir="auto">
            {result}
          </pre>
        </>
      )}
    </div>
  );
}

/** One call: its card while that waits, else a line that opens. `live` holds while the turn runs. */
export function CallStep({ call, live, sent }: { call: Call; live: boolean; sent?: string[] }) {
  const [open, setOpen] = useState(false);
  const card = live && openCardOf(call);
  if (card) return <CardView card={card} />;
  const unfinished = call.state === "running" || call.state === "waiting";
  const state = unfinished ? (live ? "running" : "cut") : call.state;
  const icons: Record<string, typeof Ban> = {
    running: LoaderCircle,
    denied: Ban,
    failed: CircleAlert,
  };
  const Glyph = icons[state] ?? iconOf(call);
  const summary = call.summary ?? call.card?.summary;
  return (
    <div class={`call ${state}`}>
      <button aria-expanded={open} onClick={() => setOpen(!open)}>
        <Glyph size={13} aria-hidden />
        <bdi class={open ? "" : "truncate"}>
          {summary ? capitalised(summary) : toolLabel(call.tool)}
        </bdi>
        {state in OUTCOMES && (
          <span class="call-outcome">{OUTCOMES[state as keyof typeof OUTCOMES]}</span>
        )}
        <SentMark files={sent} />
        <ChevronRight size={12} class="chevron" aria-hidden />
        {call.milliseconds !== undefined && (
          <span class="call-time">{duration(call.milliseconds)}</span>
        )}
      </button>
      {open && <Particulars call={call} />}
    </div>
  );
}

import { Mic, X } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { Button, IconButton } from "../ui/Button";
import { progressText } from "../ui/format";
import { ProgressBar } from "../ui/ProgressBar";
import { cancelDictation, install, phase, toggleDictation } from "./dictation";
import "./dictation.css";

export function DictateButton() {
  const { name } = phase.value;
  return (
    <IconButton
      small
      icon={Mic}
      class="dictate"
      label="Dictate"
      aria-pressed={name === "recording"}
      onClick={toggleDictation}
    />
  );
}

function Doing() {
  const now = phase.value;
  if (now.name === "offer") {
    return (
      <>
        <span class="grow">
          Dictation runs on this machine. It needs the speech model {now.model}, once.
        </span>
        <Button small kind="primary" onClick={install}>
          Download
        </Button>
      </>
    );
  }
  if (now.name === "recording") {
    const clock = `${Math.floor(now.seconds / 60)}:${String(now.seconds % 60).padStart(2, "0")}`;
    return (
      <>
        <span class="dictation-level" style={{ scale: 1 + now.loudness }} />
        <span class="grow">
          Listening{" "}
          <span class="muted" role="timer">
            {clock}
          </span>
        </span>
        <Button small kind="primary" onClick={toggleDictation}>
          Done
        </Button>
      </>
    );
  }
  const known = now.name === "installing" ? now.progress : undefined;
  const what = now.name === "installing" ? "Getting the speech model" : "Writing it down";
  return (
    <div class="grow dictation-work">
      <span class="truncate">
        {known?.what ?? what} {known && <span class="muted">{progressText(known)}</span>}
      </span>
      <ProgressBar progress={known ?? { what, done: 0, total: 0, unit: "items" }} />
    </div>
  );
}

/** The microphone is never left on behind a closed chat. */
export function DictationStrip() {
  useEffect(
    () => () => {
      if (phase.value.name === "recording") toggleDictation();
      else if (phase.value.name === "opening") cancelDictation();
    },
    [],
  );
  if (phase.value.name === "idle" || phase.value.name === "opening") return null;
  return (
    <div class="dictation row" role="group" aria-label="Dictation">
      <Doing />
      <IconButton small icon={X} label="Cancel dictation" onClick={cancelDictation} />
    </div>
  );
}

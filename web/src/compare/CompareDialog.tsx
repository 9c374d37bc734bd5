import { useState } from "preact/hooks";
import { ask } from "../chat/ask";
import { draft, focusComposer, quote } from "../chat/draft";
import { remembered } from "../state/layout";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Failure } from "../ui/Notice";
import { useCandidates } from "./candidates";
import { comparing } from "./request";
import type { Candidate } from "./types";
import { Where } from "./Where";
import "./compare.css";

const MOST = 6;
const MOST_LISTED = 60;

const lastCompared = remembered<Candidate[]>("compared", []);

function Choosing({ asked }: { asked: string }) {
  const [question, setQuestion] = useState(asked);
  const [chosen, setChosen] = useState(lastCompared.peek());
  const [query, setQuery] = useState("");
  const { data, error } = useCandidates(query);
  const isChosen = ({ name }: Candidate) => chosen.some((one) => one.name === name);
  const found = data?.slice(0, MOST_LISTED) ?? [];
  const rows: (Candidate & { place?: string })[] = [
    ...chosen.filter(({ name }) => !found.some((one) => one.name === name)),
    ...found,
  ];
  const toggle = ({ name, label, local }: Candidate, on: boolean) =>
    setChosen(on ? [...chosen, { name, label, local }] : chosen.filter((one) => one.name !== name));
  const remote = chosen.filter(({ local }) => !local).map(({ label }) => label);
  const ready = chosen.length > 1 && question.trim() !== "";
  const close = () => {
    comparing.value = undefined;
    focusComposer();
  };
  const send = (event: Event) => {
    event.preventDefault();
    if (!ready) return;
    const quoted = quote.value;
    lastCompared.value = chosen;
    draft.value = "";
    quote.value = null;
    close();
    void ask(question.trim(), quoted, { compare: chosen.map(({ name }) => name) });
  };
  return (
    <Dialog title="Compare answers" onClose={close}>
      <form onSubmit={send}>
        <label class="field">
          Question
          <textarea
            class="input compare-question"
            autofocus
            dir="auto"
            value={question}
            onInput={(event) => setQuestion(event.currentTarget.value)}
            onKeyDown={(event) =>
              event.key === "Enter" && !event.shiftKey && !event.isComposing && send(event)
            }
          />
        </label>
        <label class="field">
          Models, from 2 to {MOST}
          <input
            class="input"
            type="search"
            placeholder="Search, or @local, @cloud"
            value={query}
            onInput={(event) => setQuery(event.currentTarget.value)}
            onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
          />
        </label>
        <ul class="compare-choices" aria-label="Models">
          {rows.map((one) => (
            <li key={one.name}>
              <label class="row">
                <input
                  type="checkbox"
                  checked={isChosen(one)}
                  disabled={chosen.length === MOST && !isChosen(one)}
                  onChange={(event) => toggle(one, event.currentTarget.checked)}
                />
                <span class="truncate grow">{one.label}</span>
                <span class="muted truncate">{one.place}</span>
                <Where local={one.local} />
              </label>
            </li>
          ))}
          {data && !found.length && (
            <li class="muted">
              {query ? "No model matches." : "Add models in the settings first."}
            </li>
          )}
        </ul>
        <Failure error={error} />
        <p class="muted compare-note">
          {remote.length
            ? `The conversation and the passages found go to ${remote.join(", ")}. No model gets local-only notes.`
            : "Each model reads the same passages, without tools. Those on this machine answer in turn."}
        </p>
        <div class="dialog-actions">
          <Button onClick={close}>Cancel</Button>
          <Button kind="primary" type="submit" disabled={!ready}>
            Compare
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

export function CompareDialog() {
  return comparing.value === undefined ? null : <Choosing asked={comparing.value} />;
}

import { RefreshCw, SquareTerminal } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../api/client";
import { modelsVersion } from "../models/chosen";
import { Button, IconButton } from "../ui/Button";
import { useAction, useFetched } from "../ui/hooks";
import { Failure } from "../ui/Notice";
import { toast } from "../ui/Toast";
import { Switch } from "../ui/Switch";
import { withCode } from "../ui/withCode";
import type { Agent } from "./types";
import "./agents.css";

const STATES: Record<Agent["state"], { text: string; tone: string } | undefined> = {
  not_installed: { text: "Not installed", tone: "" },
  off: undefined,
  sign_in: { text: "Sign-in required", tone: "tone-warning" },
  ready: { text: "Ready", tone: "tone-success" },
};

function Row({ agent, terms, changed }: { agent: Agent; terms: string; changed: () => void }) {
  const { name, label, state, enabled, advice } = agent;
  const [form, setForm] = useState<"terms" | "program">();
  const [program, setProgram] = useState(agent.program);
  const action = useAction();
  const save = async (change: object) => {
    setProgram((await api.patch<Agent>(`/agents/${name}`, change)).program);
    setForm(undefined);
    changed();
  };
  const check = async () => {
    const checked = await api.post<Agent>(`/agents/${name}/check`);
    toast(checked.state === "ready" ? `${label} answers` : `${label} needs you to sign in`);
    changed();
  };
  const toggle = (which: typeof form) => setForm(form === which ? undefined : which);
  const badge = STATES[state];
  return (
    <li class="agent" aria-label={label}>
      <div class="row">
        <span class="item-name">{label}</span>
        <span class="grow">{badge && <span class={`badge ${badge.tone}`}>{badge.text}</span>}</span>
        {enabled && state !== "not_installed" && (
          <IconButton
            icon={RefreshCw}
            label={`Check ${label}`}
            disabled={action.busy}
            onClick={() => action.run(check)}
          />
        )}
        <IconButton
          icon={SquareTerminal}
          label={`Program of ${label}`}
          aria-expanded={form === "program"}
          onClick={() => toggle("program")}
        />
        <Switch
          label={label}
          on={enabled}
          onFlip={() => (enabled ? action.run(() => save({ enabled: false })) : toggle("terms"))}
        />
      </div>
      {advice && state !== "off" && <p class="muted item-detail">{withCode(advice)}</p>}
      {form === "terms" && (
        <div class="agent-terms tone-warning" role="alert">
          <p>{terms}</p>
          <div class="row">
            <Button
              kind="primary"
              onClick={() => action.run(() => save({ enabled: true, acknowledged: true }))}
            >
              I understand, enable it
            </Button>
            <Button kind="ghost" onClick={() => setForm(undefined)}>
              Cancel
            </Button>
          </div>
        </div>
      )}
      {form === "program" && (
        <form class="row agent-program" onSubmit={action.onSubmit(() => save({ program }))}>
          <label class="field grow">
            Program: a name or a full path
            <input
              class="input"
              placeholder="Leave empty for the usual one"
              spellcheck={false}
              autocapitalize="off"
              value={program}
              onInput={(event) => setProgram(event.currentTarget.value)}
            />
          </label>
          <Button type="submit">Save</Button>
        </form>
      )}
      <Failure error={action.error} />
    </li>
  );
}

export function Agents() {
  const { data, error } = useFetched(
    () => api.get<{ agents: Agent[]; terms: string }>("/agents"),
    [modelsVersion.value],
  );
  if (!data) return <Failure error={error} />;
  return (
    <>
      <p class="muted">
        Hand a question to an agent that you have installed. Once enabled, it is in the model
        picker. It only reads unless the mode is Change, and what it changes can be undone.
      </p>
      <ul class="items" aria-label="Agents">
        {data.agents.map((agent) => (
          <Row
            key={agent.name}
            agent={agent}
            terms={data.terms}
            changed={() => modelsVersion.value++}
          />
        ))}
      </ul>
      <Failure error={error} />
      <p class="muted item-detail">
        Agents count as remote. None runs while any folder is local-only.
      </p>
    </>
  );
}

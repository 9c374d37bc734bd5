// The settings that need no form of their own, each drawn from what the server says of it.
import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { Setting } from "../api/types";
import { hasOwnRow } from "../preferences/Preferences";
import { saveSetting } from "../state/actions";
import type { SettingsSection } from "../state/bridge";
import { capitalised } from "../ui/format";
import { useAction, useFetched } from "../ui/hooks";
import { Failure } from "../ui/Notice";
import { Switch } from "../ui/Switch";

/** Where each is listed, in this order. Any other is under Advanced. */
const LISTED: Partial<Record<SettingsSection, string[]>> = {
  search: ["language", "rerank", "earlier-answers", "rewrite", "scan-languages"],
  features: ["topics", "contradictions", "contradiction-model"],
  models: ["topic-summaries"],
};

const LABELS: Record<string, string> = {
  rerank: "Rerank the best passages",
  "earlier-answers": "Search earlier answers",
  rewrite: "Reword questions",
  "scan-languages": "Languages of scans",
  "contradiction-model": "Let the model judge doubtful contradictions",
  "topic-summaries": "Summarise topics",
  "max-steps": "Steps of a task",
  "max-task-time": "Time for a task",
  "card-time": "Time for an approval",
  "stall-time": "Offer a restart after",
  connect: "MCP clients",
};
export const labelOf = (name: string) => LABELS[name] ?? capitalised(name.replaceAll("-", " "));

function SettingRow({ setting: { name, value, fallback, help, choices } }: { setting: Setting }) {
  const [text, setText] = useState(value ?? "");
  const action = useAction();
  const set = (given: string) => {
    setText(given);
    void action.run(() => saveSetting(name, given || null));
  };
  const save = (event: Event) => set((event.currentTarget as HTMLInputElement).value.trim());
  const on = (text || fallback) === "on";
  return (
    <>
      <label class="setting">
        <span class="grow">
          <span class="item-name">{labelOf(name)}</span>
          <span class="muted item-detail">{help}</span>
        </span>
        {choices?.join() === "on,off" ? (
          <Switch on={on} onFlip={() => set(on ? "off" : "on")} />
        ) : choices?.length ? (
          <select class="input" value={text || fallback} onChange={save}>
            {choices.map((choice) => (
              <option value={choice}>{choice}</option>
            ))}
          </select>
        ) : (
          <input
            class="input"
            value={text}
            placeholder={fallback}
            onInput={(event) => setText(event.currentTarget.value)}
            onChange={save}
          />
        )}
      </label>
      <Failure error={action.error} />
    </>
  );
}

const SET_ELSEWHERE = [
  "ai",
  "chat-model",
  "instructions",
  "context-tokens",
  "max-calls",
  "timeout",
  "keep-loaded",
  "stand-by",
  "remote-ollama",
];

const isAdvanced = ({ name }: Setting) =>
  ![SET_ELSEWHERE, ...Object.values(LISTED)].flat().includes(name) && !hasOwnRow(name);

export function SettingRows({ section }: { section: SettingsSection }) {
  const { data, error } = useFetched(() => api.get<{ settings: Setting[] }>("/settings"), []);
  const all = data?.settings ?? [];
  const shown =
    LISTED[section]?.flatMap((name) => all.filter((one) => one.name === name)) ??
    all.filter(isAdvanced);
  return (
    <>
      <Failure error={error} />
      {shown.map((setting) => (
        <SettingRow key={setting.name} setting={setting} />
      ))}
    </>
  );
}

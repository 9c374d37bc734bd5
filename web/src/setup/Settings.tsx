import {
  Bot,
  Cpu,
  Folder,
  Globe,
  Keyboard,
  KeyRound,
  LayoutGrid,
  PencilLine,
  Plug,
  Search,
  Settings2,
  ShieldCheck,
  SlidersHorizontal,
  Wrench,
  X,
} from "lucide-preact";
import type { ComponentType } from "preact";
import { useState } from "preact/hooks";
import { Agents } from "../agents/Agents";
import { api } from "../api/client";
import type { Setting } from "../api/types";
import { Connections } from "../connections/Connections";
import { commands, keysOf } from "../shell/commands";
import { saveSetting } from "../state/actions";
import { appState } from "../state/app";
import type { SettingsSection } from "../state/bridge";
import { dock, dockChat, type Dock } from "../state/dock";
import { closeDialog, openDialog } from "../state/panes";
import { Appearance, EditorSettings, Features, hasOwnRow } from "../preferences/Preferences";
import { Segments } from "../preferences/rows";
import { Privacy } from "../privacy/Privacy";
import { WebSearch } from "../websearch/WebSearch";
import { IconButton, type Icon } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { capitalised } from "../ui/format";
import { useAction, useFetched } from "../ui/hooks";
import { Failure } from "../ui/Notice";
import { AiSwitch } from "./AiSwitch";
import { Connect } from "./Connect";
import { Folders } from "./Folders";
import { ModelSettings } from "../models/ModelSettings";
import { Tools } from "./Tools";
import "./setup.css";

function General() {
  return (
    <>
      <Appearance />
      <Segments<Dock>
        label="Place of the chat"
        value={dock.value}
        choices={{ right: "Right", bottom: "Bottom", main: "Main pane" }}
        choose={dockChat}
      />
      <AiSwitch />
      <p class="muted item-detail">ibid {appState.value.version}</p>
    </>
  );
}

const withAi = (Body: ComponentType) => () => (appState.value.ai ? <Body /> : <AiSwitch />);

const SEARCH_SETTINGS: Record<string, string> = {
  language: "Language",
  rerank: "Rerank the best passages",
  "earlier-answers": "Search earlier answers",
  rewrite: "Reword questions",
  "scan-languages": "Languages of scans",
};

const LABELS: Record<string, string> = {
  ...SEARCH_SETTINGS,
  "max-steps": "Steps of a task",
  "max-task-time": "Time for a task",
  "card-time": "Time for an approval",
  "stall-time": "Offer a restart after",
  connect: "MCP clients",
};
const labelOf = (name: string) => LABELS[name] ?? capitalised(name.replaceAll("-", " "));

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
          <button
            role="switch"
            class="switch"
            aria-checked={on}
            onClick={() => set(on ? "off" : "on")}
          />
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

const SET_ELSEWHERE = ["ai", "chat-model", "instructions", "context-tokens", "max-calls", "timeout", "keep-loaded", "stand-by", "remote-ollama"];

function SettingRows({ search }: { search: boolean }) {
  const { data, error } = useFetched(() => api.get<{ settings: Setting[] }>("/settings"), []);
  return (
    <>
      <Failure error={error} />
      {data?.settings
        .filter(({ name }) => !SET_ELSEWHERE.includes(name) && !hasOwnRow(name) && name in SEARCH_SETTINGS === search)
        .map((setting) => (
          <SettingRow key={setting.name} setting={setting} />
        ))}
    </>
  );
}

function Shortcuts() {
  return (
    <dl class="shortcuts">
      {Object.values(commands)
        .filter(({ keys }) => keys)
        .map((command) => (
          <div class="row">
            <dt class="grow">{command.label}</dt>
            <dd>
              <kbd>{keysOf(command)}</kbd>
            </dd>
          </div>
        ))}
    </dl>
  );
}

const SECTIONS: Record<SettingsSection, { icon: Icon; Body: ComponentType }> = {
  general: { icon: Settings2, Body: General },
  editor: { icon: PencilLine, Body: EditorSettings },
  features: { icon: LayoutGrid, Body: Features },
  folders: { icon: Folder, Body: Folders },
  privacy: { icon: ShieldCheck, Body: Privacy },
  models: { icon: Cpu, Body: withAi(ModelSettings) },
  connections: { icon: KeyRound, Body: withAi(Connections) },
  agents: { icon: Bot, Body: withAi(Agents) },
  tools: { icon: Wrench, Body: withAi(Tools) },
  connect: { icon: Plug, Body: withAi(Connect) },
  search: { icon: Search, Body: () => <SettingRows search /> },
  "web-search": { icon: Globe, Body: withAi(WebSearch) },
  advanced: { icon: SlidersHorizontal, Body: () => <SettingRows search={false} /> },
  shortcuts: { icon: Keyboard, Body: Shortcuts },
};

const GROUPS: Record<string, SettingsSection[]> = {
  App: ["general", "editor", "features", "shortcuts", "advanced"],
  Notes: ["folders", "search", "privacy"],
  AI: ["models", "connections", "agents", "tools", "web-search", "connect"],
};

function SectionButton({ name, current }: { name: SettingsSection; current: boolean }) {
  const Glyph = SECTIONS[name].icon;
  return (
    <button
      class="option row"
      aria-current={current}
      autofocus={current}
      onClick={() => openDialog({ kind: "settings", section: name })}
    >
      <Glyph size={15} class="muted" aria-hidden />
      {labelOf(name)}
    </button>
  );
}

export function Settings({ section }: { section: SettingsSection }) {
  const { Body } = SECTIONS[section];
  return (
    <Dialog bare title="Settings" class="settings" onClose={closeDialog}>
      <nav aria-label="Sections">
        {Object.entries(GROUPS).map(([group, names]) => (
          <>
            <span class="muted settings-group">{group}</span>
            {names.map((name) => (
              <SectionButton name={name} current={name === section} />
            ))}
          </>
        ))}
      </nav>
      <div class="settings-page">
        <div class="dialog-head">
          <h2>{labelOf(section)}</h2>
          <IconButton icon={X} label="Close" onClick={closeDialog} />
        </div>
        <div class="stack" key={section} tabIndex={section === "shortcuts" ? 0 : undefined}>
          <Body />
        </div>
      </div>
    </Dialog>
  );
}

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
import { Agents } from "../agents/Agents";
import { Connections } from "../connections/Connections";
import { commands, keysOf } from "../shell/commands";
import { appState } from "../state/app";
import type { SettingsSection } from "../state/bridge";
import { dock, dockChat, type Dock } from "../state/dock";
import { closeDialog, openDialog } from "../state/panes";
import { Appearance, EditorSettings, Features } from "../preferences/Preferences";
import { Segments } from "../preferences/rows";
import { Privacy } from "../privacy/Privacy";
import { WebSearch } from "../websearch/WebSearch";
import { IconButton, type Icon } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { AiSwitch } from "./AiSwitch";
import { Connect } from "./Connect";
import { Folders } from "./Folders";
import { ModelSettings } from "../models/ModelSettings";
import { labelOf, SettingRows } from "./SettingRows";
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
  features: {
    icon: LayoutGrid,
    Body: () => (
      <Features>
        <SettingRows section="features" />
      </Features>
    ),
  },
  folders: { icon: Folder, Body: Folders },
  privacy: { icon: ShieldCheck, Body: Privacy },
  models: {
    icon: Cpu,
    Body: withAi(ModelSettings),
  },
  connections: { icon: KeyRound, Body: withAi(Connections) },
  agents: { icon: Bot, Body: withAi(Agents) },
  tools: { icon: Wrench, Body: withAi(Tools) },
  connect: { icon: Plug, Body: withAi(Connect) },
  search: { icon: Search, Body: () => <SettingRows section="search" /> },
  "web-search": { icon: Globe, Body: withAi(WebSearch) },
  advanced: { icon: SlidersHorizontal, Body: () => <SettingRows section="advanced" /> },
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

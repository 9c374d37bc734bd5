// The rows of the settings screen for the app's look, its editor, its features and daily notes.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { Setting } from "../api/types";
import { currentVault, vaults } from "../state/app";
import { isOn, preference, setPreference } from "../state/preferences";
import { useAction, useFetched } from "../ui/hooks";
import { Failure } from "../ui/Notice";
import { Switch } from "../ui/Switch";
import { Field, Row, Segments } from "./rows";

type Named = { name: string; label: string; help?: string };

function Choice({ name, ...rest }: Named & { choices: Record<string, string> }) {
  const { run, error } = useAction();
  const choose = (value: string) => void run(() => setPreference(name, value));
  return (
    <>
      <Segments {...rest} value={preference(name) ?? ""} choose={choose} />
      <Failure error={error} />
    </>
  );
}

function OnOff({ name, ...rest }: Named) {
  const { run, error } = useAction();
  const flip = () => void run(() => setPreference(name, isOn(name) ? "off" : "on"));
  return (
    <Row {...rest} error={error}>
      <Switch on={isOn(name)} onFlip={flip} />
    </Row>
  );
}

function Font({ name, label, help }: Named) {
  const size = `${name}-size`;
  return (
    <>
      <Choice {...{ name, label, help }} choices={{ sans: "Sans", serif: "Serif", mono: "Mono" }} />
      <Field
        label={`${label} size`}
        range={[11, 28]}
        value={preference(size) ?? ""}
        save={(value) => setPreference(size, value)}
      />
    </>
  );
}

export function Appearance() {
  const themes = { system: "System", light: "Light", dark: "Dark" };
  return (
    <>
      <Choice name="theme" label="Theme" choices={themes} />
      <Font name="font" label="Font" help="Of notes and answers" />
    </>
  );
}

export function EditorSettings() {
  return (
    <>
      <Choice
        name="open-notes"
        label="Open notes for"
        choices={{ reading: "Reading", editing: "Editing" }}
      />
      <Font name="editor-font" label="Editor font" />
      <Choice
        name="line-numbers"
        label="Line numbers"
        choices={{ off: "Never", code: "In code", on: "Always" }}
      />
      <Choice name="indent" label="Indent" choices={{ 2: "2 spaces", 4: "4 spaces", tab: "Tab" }} />
      <OnOff name="line-wrap" label="Wrap long lines" />
      <OnOff name="spell-check" label="Spell check" help="By your browser, in Markdown notes" />
    </>
  );
}

const PLACES: (Named & { hint?: string })[] = [
  { name: "daily-folder", label: "Daily notes folder", hint: "As the vault has it" },
  { name: "daily-format", label: "Daily notes format", hint: "As the vault has it" },
  { name: "daily-template", label: "Daily notes template", hint: "As the vault has it" },
  { name: "inbox", label: "Inbox" },
  { name: "answers-folder", label: "Answers folder" },
];

function Places() {
  const [vault, setVault] = useState(currentVault.value?.id);
  const { data, error, stale } = useFetched(
    () => api.get<{ settings: Setting[] }>("/settings", { vault }),
    [vault],
  );
  const save = (name: string) => (value: string) =>
    api.put(`/settings/${name}${vault ? `?vault=${vault}` : ""}`, { value: value || null });
  return (
    <>
      <div class="row setting-group">
        <h3 class="grow">Where new text goes</h3>
        {vaults.value.length > 1 && (
          <select
            class="input"
            aria-label="Vault"
            value={vault}
            onChange={(event) => setVault(event.currentTarget.value)}
          >
            {vaults.value.map(({ id, name }) => (
              <option value={id}>{name}</option>
            ))}
          </select>
        )}
      </div>
      <Failure error={error} />
      {!stale &&
        PLACES.map(({ name, label, hint }) => {
          const setting = data?.settings.find((one) => one.name === name);
          return (
            setting && (
              <Field
                key={name}
                label={label}
                help={setting.help}
                value={setting.value ?? ""}
                placeholder={hint ?? setting.fallback}
                save={save(name)}
              />
            )
          );
        })}
    </>
  );
}

export function Features({ children }: { children: ComponentChildren }) {
  return (
    <>
      <OnOff name="calendar" label="Calendar" help="Daily notes and dates, in the sidebar" />
      <OnOff name="people-panel" label="People panel" help="Who is mentioned, in the sidebar" />
      <OnOff name="tags-panel" label="Tags panel" help="All tags, in the sidebar" />
      <OnOff name="backlinks" label="Backlinks" help="What links to a note, above it" />
      <OnOff name="chips" label="Chips" help="What stands out about a note, in its bar" />
      <OnOff name="reminders" label="Reminders" help="A notice when a timed task is due" />
      {children}
      <Places />
    </>
  );
}

/** Whether the setting has its row here or under Web search, and so none under Advanced. */
export const hasOwnRow = (name: string) =>
  preference(name) !== undefined ||
  PLACES.some((place) => place.name === name) ||
  name === "searxng-address";

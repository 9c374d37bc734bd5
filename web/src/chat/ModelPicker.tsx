import { ChevronDown, Cloud, Cpu, Settings, TextQuote } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { Models, State } from "../api/types";
import { appState } from "../state/app";
import { openSettings } from "../state/bridge";
import { Button } from "../ui/Button";
import { byteSize, modelLabel } from "../ui/format";
import { Menu, type MenuEntry } from "../ui/Menu";
import { attempt } from "../ui/Toast";

const choose = async (name: string | null) =>
  (appState.value = await api.put<State>("/model", { name }));

async function menuItems(): Promise<MenuEntry[]> {
  const listed = (await attempt(() => api.get<Models>("/models")))?.models ?? [];
  const current = appState.value.model;
  const unlisted = current && !listed.some(({ name }) => name === current.name);
  return [
    ...[...(unlisted ? [{ ...current, bytes: 0 }] : []), ...listed].map(
      ({ name, local, bytes }) => ({
        label: name.replace(/^.*#/, ""),
        icon: local ? Cpu : Cloud,
        hint: local ? (bytes ? byteSize(bytes) : undefined) : "remote",
        checked: name === current?.name,
        run: () => choose(name),
      }),
    ),
    {
      label: "No model: quote my notes",
      icon: TextQuote,
      checked: !current,
      run: () => choose(null),
    },
    "separator",
    { label: "Manage models…", icon: Settings, run: () => openSettings("models") },
  ];
}

export function ModelPicker() {
  const [menu, setMenu] = useState<{ anchor: HTMLElement; items: MenuEntry[] }>();
  const { model } = appState.value;
  const toggle = async (anchor: HTMLElement) =>
    setMenu(menu ? undefined : { anchor, items: await menuItems() });
  return (
    <>
      <Button
        small
        kind="ghost"
        class="chat-picker"
        data-tip="Which model answers"
        aria-haspopup="menu"
        aria-expanded={menu !== undefined}
        onClick={(event) => void toggle(event.currentTarget)}
      >
        <span class="visually-hidden">Model: </span>
        <span class="truncate">{model ? modelLabel(model.name) : "No model"}</span>
        <ChevronDown size={12} aria-hidden />
      </Button>
      {menu && <Menu {...menu} label="Model" onClose={() => setMenu(undefined)} />}
    </>
  );
}

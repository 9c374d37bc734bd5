// Calls that several parts of the main window make.
import { api } from "../api/client";
import type { Setting, State, Vault } from "../api/types";
import { folderOf } from "../ui/format";
import { appState, currentVault } from "./app";
import { openDialog } from "./panes";
import { activeTab } from "./tabs";

export const setPaused = (vault: Vault, paused: boolean) =>
  api.patch(`/vaults/${vault.id}`, { paused });

export const saveSetting = (name: string, value: string | null) =>
  api.put<{ settings: Setting[] }>(`/settings/${name}`, { value });

export const setAi = (on: boolean) => saveSetting("ai", on ? "on" : "off");

/** With null, answers are quoted from the notes. */
export async function chooseModel(name: string | null) {
  appState.value = await api.put<State>("/model", { name });
}

/** Asks for the name of a new note beside the active one. */
export function newNote() {
  const beside = activeTab.value?.note;
  const vault = beside?.vault ?? currentVault.value?.id;
  if (vault) openDialog({ kind: "new-note", vault, folder: folderOf(beside?.path ?? "") });
}

// The settings that the app itself draws. They come with the server's state.
import { computed } from "@preact/signals";
import { api } from "../api/client";
import { appState } from "./app";

// As text, so that a change elsewhere in the state redraws nothing.
const written = computed(() => JSON.stringify(appState.value.preferences ?? {}));
const values = computed(() => JSON.parse(written.value) as Record<string, string | undefined>);

export const preference = (name: string) => values.value[name];
export const isOn = (name: string) => preference(name) !== "off";

export const setPreference = (name: string, value: string) =>
  api.put(`/settings/${name}`, { value });

const PANEL_SWITCHES: Record<string, string | undefined> = {
  people: "people-panel",
  tags: "tags-panel",
  topics: "topics",
  calendar: "calendar",
};
/** Whether the sidebar has a button for this view. */
export const hasView = (view: string) => isOn(PANEL_SWITCHES[view] ?? "");

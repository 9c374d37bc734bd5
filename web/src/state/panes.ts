// Which panes and dialogs of the main window are showing.
import { computed, signal } from "@preact/signals";
import type { Vault } from "../api/types";
import type { PanelName, SettingsSection } from "./bridge";
import { remembered } from "./layout";
import { narrow } from "./theme";

export const sidebarWidth = remembered("sidebarWidth", 280);
export const chatWidth = remembered("chatWidth", 430);
export const chatHeight = remembered("chatHeight", 360);

const sidebarOpen = remembered("sidebarOpen", true);
/** In a narrow window the sidebar slides over the rest. */
export const drawerOpen = signal(false);
export const sidebarShown = computed(() => (narrow.value ? drawerOpen : sidebarOpen).value);
export function setSidebar(shown: boolean) {
  (narrow.value ? drawerOpen : sidebarOpen).value = shown;
}

export type SidebarView = "files" | "search" | PanelName;
export const sidebarView = signal<SidebarView>("files");
/** Set while the sidebar's view should take the focus as soon as it is drawn. */
export const sidebarWantsFocus = signal(false);
export function focusSidebar(view: SidebarView) {
  sidebarView.value = view;
  setSidebar(true);
  sidebarWantsFocus.value = true;
}

/** The person, tag or day that each panel is open at. */
export const panelChoices = signal<{ [P in PanelName]?: { vault: string; value?: string } }>({});
export function chooseInPanel(panel: PanelName, vault: string, value?: string) {
  panelChoices.value = { ...panelChoices.value, [panel]: { vault, value } };
}
export function showInPanel(panel: PanelName, vault: string, value?: string) {
  chooseInPanel(panel, vault, value);
  focusSidebar(panel);
}

export const searchQuery = signal("");
export const searchPlace = signal<{ vault: string; folder?: string } | null>(null);

export type OpenDialog =
  | { kind: "palette"; start: string; newTab?: boolean }
  | { kind: "settings"; section: SettingsSection }
  | { kind: "new-note"; vault: string; folder: string }
  | { kind: "skipped"; vault: string };
export const dialog = signal<OpenDialog | null>(null);
export const openDialog = (which: OpenDialog) => void (dialog.value = which);
export const closeDialog = () => void (dialog.value = null);

/** The folder chooser, which may lie over another dialog. With a vault, it reconnects that. */
export const folderChooser = signal<{ vault?: Vault } | null>(null);
export const chooseFolder = (vault?: Vault) => void (folderChooser.value = { vault });

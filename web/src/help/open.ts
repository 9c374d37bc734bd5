// Opening the help, and following an ibid:// link.
import { signal } from "@preact/signals";
import { api } from "../api/client";
import type { Span } from "../api/types";
import { openNote, openSettings, type Highlight } from "../state/bridge";
import { inMainWindow, isChatWindow } from "../state/link";
import type { HelpHits, HelpSection, LinkTarget, NewNoteTarget } from "./types";

/** The `vault` of a source from the docs. */
export const HELP = "ibid://help";
export const isFromDocs = (span: Pick<Span, "vault">) => span.vault === HELP;

/** A cited passage is marked if the page is still as it was; else its heading is shown. */
export type HelpPlace = { address: string; passage?: Highlight; heading?: string };

export const helpShown = signal<HelpPlace | null>(null);
export const proposedNote = signal<NewNoteTarget | null>(null);

export const openHelp = inMainWindow<[place?: HelpPlace], undefined>("openHelp");
const proposeNote = inMainWindow<[note: NewNoteTarget], undefined>("proposeNote");
if (!isChatWindow) {
  openHelp.serve((place = { address: "how-to" }) => void (helpShown.value = place));
  proposeNote.serve((note) => void (proposedNote.value = note));
}

export const sectionName = ({ level, page, title }: HelpSection) =>
  level === 1 ? title : `${page} › ${title}`;

export const searchHelp = (q: string, limit?: number) =>
  api.get<HelpHits>("/help/search", { q, limit });
export const helpContents = async () =>
  (await api.get<{ sections: HelpSection[] }>("/help")).sections;

/** Rejects with the reason if the link leads nowhere. */
export async function followAppLink(link: string, vault: string, from?: string, newTab = false) {
  const target = await api.post<LinkTarget>("/links/resolve", { link, vault, from });
  if (target.kind === "help") return openHelp({ address: target.address });
  helpShown.value = null;
  if (target.kind === "settings") return openSettings(target.section);
  if (target.kind === "new") return proposeNote(target);
  return openNote({ vault: target.vault, path: target.path }, { heading: target.heading, newTab });
}

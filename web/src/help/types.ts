// The calls of docs/help.md.
import type { SettingsSection } from "../state/bridge";

export type HelpSection = { address: string; title: string; level: number; page: string };
export type HelpHit = HelpSection & { snippet: string };
export type HelpHits = { hits: HelpHit[]; is_question: boolean };
export type HelpPage = {
  section: HelpSection;
  text: string;
  hash: string;
  links: Record<string, string>;
};
export type DocsDetail = { sections: HelpSection[]; guessed: boolean };

export type NewNoteTarget = { kind: "new"; vault: string; path: string; text: string };
export type LinkTarget =
  | { kind: "settings"; section: SettingsSection }
  | { kind: "help"; address: string }
  | { kind: "open"; vault: string; path: string; heading?: string }
  | NewNoteTarget;

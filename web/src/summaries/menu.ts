import { ScrollText } from "lucide-preact";
import type { NoteRef } from "../api/types";
import { appState } from "../state/app";
import { flushEditor } from "../state/bridge";
import { requestChat } from "../state/dock";
import type { MenuItem } from "../ui/Menu";

function item(label: string, vault: string, name: string): MenuItem {
  const run = async () => {
    await flushEditor();
    requestChat({
      kind: "ask",
      question: `/summarise ${name}`,
      scope: { kind: "vault", vaults: [vault], folder: undefined, notes: [] },
    });
  };
  return { label, icon: ScrollText, disabled: !appState.value.ai, run };
}

export const summariseNote = ({ vault, path }: NoteRef) => item("Summarise", vault, path);

/** The empty path is the vault. */
export const summariseFolder = ({ vault, path }: NoteRef) =>
  item("Summarise this folder…", vault, `${path}/`);

// What can be done to the conversation, from its menu and as slash commands.
import {
  ClipboardCopy,
  FilePlus2,
  FileText,
  History,
  Library,
  Paperclip,
  RefreshCw,
  ScrollText,
  Settings,
  SquarePen,
  Telescope,
} from "lucide-preact";
import { activeNote, openSettings } from "../state/bridge";
import type { Icon } from "../ui/Button";
import { ask, canDigDeeper, digDeeper, rerun } from "./ask";
import { changeScope, conversation, historyOpen, openConversation, turns } from "./conversation";
import { chooseAttachments } from "./draft";
import { copyConversation, saveConversation } from "./keep";

export type Command = { name: string; label: string; icon: Icon; run: () => unknown };

function summarise() {
  changeScope({ kind: "file" });
  return ask("Summarise this note");
}

export function exportCommands(): Command[] {
  const [chat, first] = [conversation.value, turns.value[0]?.peek()];
  if (!chat || !first) return [];
  return [
    {
      name: "copy",
      label: "Copy the chat as Markdown",
      icon: ClipboardCopy,
      run: () => copyConversation(chat),
    },
    {
      name: "save",
      label: "Save the chat as a note…",
      icon: FilePlus2,
      run: () => saveConversation(chat, first),
    },
  ];
}

/** Those that can run now. */
export function commands(): Command[] {
  const last = turns.value.at(-1);
  const wholeVault = () => changeScope({ kind: "vault", folder: undefined, notes: [] });
  return [
    { name: "new", label: "Start a new chat", icon: SquarePen, run: () => openConversation(null) },
    {
      name: "history",
      label: "Find a saved chat",
      icon: History,
      run: () => (historyOpen.value = true),
    },
    activeNote.value && {
      name: "summarise",
      label: "Summarise the open note",
      icon: ScrollText,
      run: summarise,
    },
    {
      name: "file",
      label: "Ask about the open note",
      icon: FileText,
      run: () => changeScope({ kind: "file" }),
    },
    { name: "vault", label: "Ask about the whole vault", icon: Library, run: wholeVault },
    { name: "attach", label: "Attach a file", icon: Paperclip, run: chooseAttachments },
    last && {
      name: "retry",
      label: "Ask the last question again",
      icon: RefreshCw,
      run: () => rerun(last.peek()),
    },
    last &&
      canDigDeeper(last.peek()) && {
        name: "deeper",
        label: "Ask the last question with a wider search",
        icon: Telescope,
        run: () => digDeeper(last.peek()),
      },
    ...exportCommands(),
    { name: "model", label: "Manage models", icon: Settings, run: () => openSettings("models") },
  ].filter((command) => !!command);
}

// What can be done to the conversation, from its menu and as slash commands.
import {
  BookOpen,
  Brain,
  ClipboardCopy,
  Columns2,
  FilePlus2,
  FileText,
  Globe,
  History,
  Library,
  ListChecks,
  ListTodo,
  Paperclip,
  PencilLine,
  RefreshCw,
  ScrollText,
  Settings,
  SquarePen,
  Tag,
  Telescope,
  TextCursorInput,
} from "lucide-preact";
import { openMemory } from "../assistant/requests";
import { CHANGES, DAY } from "../briefs/kinds";
import { chatModel } from "../models/chosen";
import { activeNote, openSettings } from "../state/bridge";
import type { Icon } from "../ui/Button";
import { ask, canDigDeeper, digDeeper, rerun } from "./ask";
import { changeScope, conversation, historyOpen, openConversation, turns } from "./conversation";
import { chooseAttachments, leadWith, scope } from "./draft";
import { copyConversation, saveConversation } from "./keep";

export type Command = { name: string; label: string; icon: Icon; run: () => unknown };

/** These are sent, with what is typed after them. Only /todo and /web work without a model. */
const LEADS = [
  { name: "create", label: "Write a new note", icon: FilePlus2 },
  { name: "edit", label: "Change a note", icon: PencilLine },
  { name: "tag", label: "Add or remove tags", icon: Tag },
  { name: "rename", label: "Rename or move a note, with its links", icon: TextCursorInput },
  { name: "tasks", label: "Make tasks from a note", icon: ListChecks },
  { name: "compare", label: "Ask several models, side by side", icon: Columns2 },
  { name: "web", label: "Search the web, after showing the query", icon: Globe },
  { name: "todo", label: "Add a task, such as “call Adam tomorrow at 6pm”", icon: ListTodo },
];

export const hasLead = (text: string) =>
  ["rewrite", "summarise", "summarize", "brief", "changes", ...LEADS.map(({ name }) => name)].some(
    (name) => text.startsWith(`/${name} `),
  );

export const memoryCommand: Command = {
  name: "memory",
  label: "Open the assistant’s memory",
  icon: Brain,
  run: () => openMemory(scope.value.vaults[0]),
};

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
    { name: "brief", ...DAY, run: () => ask(DAY.label) },
    { name: "changes", ...CHANGES, run: () => ask(CHANGES.label) },
    ...LEADS.filter(({ name }) => chatModel.value ?? name === "todo").map((lead) => ({
      ...lead,
      run: () => leadWith(`/${lead.name} `),
    })),
    activeNote.value && {
      name: "summarise",
      label: "Summarise the open note",
      icon: ScrollText,
      run: summarise,
    },
    {
      name: "summarise folder",
      label: "Summarise a folder or a note by its name",
      icon: ScrollText,
      run: () => leadWith("/summarise "),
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
    memoryCommand,
    { name: "help", label: "Ask ibid’s docs", icon: BookOpen, run: () => leadWith("/help ") },
    { name: "model", label: "Manage models", icon: Settings, run: () => openSettings("models") },
  ].filter((command) => !!command);
}

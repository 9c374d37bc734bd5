// The sections that are offered after /help in the message box.
import { BookOpen, MessageSquare } from "lucide-preact";
import { ask } from "../chat/ask";
import { draft } from "../chat/draft";
import { helpContents, searchHelp } from "./open";
import type { HelpSection } from "./types";

const MOST = 8;

/** What is typed after /help, until that starts with a section that was picked. */
export function helpQuery(beforeCaret: string): string | undefined {
  const query = /^\/help ([^\n]*)$/i.exec(beforeCaret)?.[1];
  return query === undefined || /^\S*#\S* /.test(query) ? undefined : query;
}

/** The mark tells a page's address from a word. */
export const helpLead = (address: string) => `/help ${address}${address.includes("#") ? "" : "#"} `;

const row = ({ title, page, level }: HelpSection, run: () => unknown) => ({
  label: title,
  hint: level === 1 ? "" : page,
  icon: BookOpen,
  run,
});
const attaching = (section: HelpSection) =>
  row(section, () => (draft.value = helpLead(section.address) + draft.value));

export async function matchingHelp(query: string) {
  const words = query.trim();
  if (!words) return (await helpContents()).filter(({ level }) => level === 1).map(attaching);
  const { hits, is_question } = await searchHelp(query, MOST);
  if (!is_question) return hits.map(attaching);
  const send = (lead: string) => () => {
    const rest = draft.value;
    draft.value = "";
    return ask(lead + query.trimStart() + rest);
  };
  return [
    { label: "Ask all the docs", hint: words, icon: MessageSquare, run: send("/help ") },
    ...hits.map((hit) => row(hit, send(helpLead(hit.address)))),
  ];
}

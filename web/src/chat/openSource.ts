// Going from an answer to what it cites.
import { api, hasStatus } from "../api/client";
import type { Located, Quoted, Span } from "../api/types";
import { isFromDocs, openHelp } from "../help/open";
import { openNote } from "../state/bridge";
import { toast } from "../ui/Toast";
import { conversationId, openConversation, wantedTurn } from "./conversation";

/** Where the passage is now, in `vault`. */
export const locate = (vault: string, { path, hash, start, end, quote, fragment }: Quoted) =>
  api.post<Located>("/locate", { vault, path, hash, start, end, quote, fragment });

async function openEarlier({ conversation, turn }: NonNullable<Span["earlier"]>) {
  let turns: { id: string }[] = [];
  try {
    ({ turns } = await api.get<{ turns: typeof turns }>(`/conversations/${conversation}`));
  } catch (error) {
    if (!hasStatus(error, 404)) throw error;
  }
  if (!turns.some(({ id }) => id === turn)) return toast("That answer has been deleted.");
  const from = conversationId.value;
  openConversation(conversation);
  wantedTurn.value = { id: turn, pointedOut: true };
  if (from === conversation) return;
  toast("This is an earlier chat", { label: "Go back", run: () => openConversation(from) });
}

/** Opens the note at the place where the passage is now, and says if it is no longer as cited. */
export async function openSource(source: Quoted, newTab = false) {
  const { vault_id: vault, path } = source;
  if (source.earlier) return openEarlier(source.earlier);
  if (isFromDocs(source)) {
    const { start, end, plain, hash, headings } = source;
    return openHelp({
      address: path,
      passage: { start, end, plain, hash },
      heading: headings.at(-1),
    });
  }
  if (!vault) {
    return toast(
      source.vault
        ? `The folder of ${path} is no longer open in ibid.`
        : `${path} is not in a vault, so it cannot be opened.`,
    );
  }
  const { state, span } = await locate(vault, source);
  if (span) await openNote({ vault: span.vault_id ?? vault, path: span.path }, { span, newTab });
  const open = { label: "Open the note", run: () => openNote({ vault, path }) };
  if (state === "changed") toast("This passage has changed since the answer was written.");
  else if (state === "missing") toast(`This passage is no longer in ${path}.`, open);
  else if (!span) toast(`This passage could not be checked against ${path}.`, open);
}

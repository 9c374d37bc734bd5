// Taking answers out of the chat: into notes, and onto the clipboard.
import { signal } from "@preact/signals";
import { api } from "../api/client";
import type { Conversation, Keep, KeepPlace, Kept, Turn } from "../api/types";
import { notesChanged } from "../state/app";
import { activeNote, flushEditor, openNote } from "../state/bridge";
import { noteName } from "../ui/format";
import { copyText, toast } from "../ui/Toast";
import { isAboutClaim, originOf } from "./wording";

/** What the dialog for a new note shows. `route` is where it posts. */
export const saving = signal<KeepPlace & { route: string; title: string; canRemember: boolean }>();

export async function keep(route: string, how: Keep, done: string) {
  const { vault, path, change } = await api.post<Kept>(route, how);
  notesChanged(vault);
  const undo = async () => {
    await flushEditor();
    await api.post(`/vaults/${vault}/changes/${change}/undo`);
    notesChanged(vault);
    toast("Undone");
  };
  toast(
    `${done} ${noteName(path)}`,
    { label: "Open", run: () => openNote({ vault, path }) },
    { label: "Undo", run: undo },
  );
}

const routeOf = (turn: Turn) => `/turns/${turn.id}/keep`;

export async function insertIntoOpenNote(turn: Turn) {
  const note = activeNote.value;
  if (!note) return;
  await flushEditor();
  await keep(routeOf(turn), { as: "insert", vault: note.vault, path: note.path }, "Added to");
}

export async function captureToToday(turn: Turn) {
  await flushEditor();
  await keep(routeOf(turn), { as: "daily" }, "Added to");
}

export async function saveAnswer(turn: Turn) {
  const place = await api.get<KeepPlace>(routeOf(turn));
  saving.value = {
    ...place,
    route: routeOf(turn),
    title: "Save the answer as a note",
    canRemember: true,
  };
}

export async function saveConversation({ id }: Conversation, first: Turn) {
  const place = await api.get<KeepPlace>(routeOf(first));
  const route = `/conversations/${id}/keep`;
  saving.value = {
    ...place,
    name: "",
    route,
    title: "Save the chat as a note",
    canRemember: false,
  };
}

export async function copyConversation({ id }: Conversation) {
  await copyText((await api.get<{ markdown: string }>(`/conversations/${id}/markdown`)).markdown);
}

/** With what each number cites, and why each "[!]" is there. */
export function copyAnswer({ text, sources, cautions }: Turn) {
  const cited = sources.filter((one) => one.cited).map((one) => `[${one.n}] ${originOf(one)}`);
  const notes = [...cited, ...cautions.filter(isAboutClaim)];
  return copyText([text, notes.join("  \n")].filter(Boolean).join("\n\n"));
}

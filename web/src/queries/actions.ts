// Keeping a query in a page or the sidebar, and ticking its tasks. Each can be undone.
import { signal } from "@preact/signals";
import { api } from "../api/client";
import type { Span } from "../api/types";
import { notesChanged } from "../state/app";
import { flushEditor } from "../state/bridge";
import { showView } from "../state/tabs";
import { noteName } from "../ui/format";
import { toast } from "../ui/Toast";

/** What the Query tab holds. */
export const drafted = signal("");

export function openQuery(vault: string, query = drafted.value) {
  drafted.value = query;
  showView("query", vault);
}

async function change(vault: string, route: string, body: object, done: string) {
  await flushEditor();
  const { change } = await api.post<{ change?: string }>(`/vaults/${vault}/query/${route}`, body);
  notesChanged(vault);
  const undo = async () => {
    await flushEditor();
    await api.post(`/vaults/${vault}/changes/${change}/undo`);
    notesChanged(vault);
  };
  toast(done, ...(change ? [{ label: "Undo", run: undo }] : []));
}

export const keepInNote = (vault: string, path: string, query: string) =>
  change(vault, "keep", { path, query }, `Added to ${noteName(path)}`);

export const pin = (vault: string, query: string, title = "") =>
  change(vault, "pins", { query, title }, "Pinned to the sidebar");

export const unpin = (vault: string, query: string) =>
  change(vault, "pins", { query, pinned: false }, "Unpinned");

export const tick = (vault: string, { path, hash, start, plain }: Span, done: boolean) =>
  change(vault, "tick", { path, hash, start, plain, done }, done ? "Task done" : "Task reopened");

export async function downloadCsv(vault: string, q: string) {
  const { csv } = await api.get<{ csv: string }>(`/vaults/${vault}/query`, { q, format: "csv" });
  const link = document.createElement("a");
  // The mark tells a spreadsheet that it is UTF-8.
  link.href = URL.createObjectURL(new Blob(["\uFEFF", csv], { type: "text/csv" }));
  link.download = "query.csv";
  link.click();
  URL.revokeObjectURL(link.href);
}

import { useLayoutEffect, useState } from "preact/hooks";
import { api } from "../api/client";
import { notesChanged, notesVersion, vaultById } from "../state/app";
import { flushEditor } from "../state/bridge";
import { noteName } from "../ui/format";
import { useFetched } from "../ui/hooks";
import { toast } from "../ui/Toast";
import type { Contradiction, Kind, Problems } from "./types";

export type Settling = "newer" | "older" | "contradicting" | "dismiss" | "restore";

/** Kept current as notes change and background work goes on, with one request at a time. */
export function useProblems(vault: string, query: { kind?: Kind; path?: string } = {}) {
  const newest = `${notesVersion(vault)} ${vaultById(vault)?.insight}`;
  const [version, setVersion] = useState(newest);
  const { data, error, stale } = useFetched(
    () => api.get<Problems>(`/vaults/${vault}/problems`, query),
    [vault, query.kind, query.path, version],
  );
  useLayoutEffect(() => void (!stale && setVersion(newest)), [stale, newest]);
  return { data, error };
}

export const matterOf = ({ subject, about, fact }: Contradiction) => `${subject}: ${about || fact}`;

export async function settle(vault: string, { id, here, there }: Contradiction, how: Settling) {
  await flushEditor();
  const { change } = await api.post<{ change: string }>(`/vaults/${vault}/contradictions/${id}`, {
    path: here.path,
    how,
  });
  notesChanged(vault);
  const undo = async () => {
    await flushEditor();
    await api.post(`/vaults/${vault}/changes/${change}/undo`);
    notesChanged(vault);
    toast("Undone");
  };
  const done = {
    newer: `${noteName(here.path)} now supersedes ${noteName(there.path)}`,
    older: `${noteName(there.path)} now supersedes ${noteName(here.path)}`,
    contradicting: "Marked as contradicting",
    dismiss: "Dismissed",
    restore: "Flagged again",
  };
  toast(done[how], { label: "Undo", run: undo });
}

import { signal } from "@preact/signals";
import { useState } from "preact/hooks";
import { api } from "../api/client";
import { notesVersion } from "../state/app";
import { today } from "../ui/dates";
import { useFetched } from "../ui/hooks";
import type { Mistaken, Result } from "./types";

const MOST_ROWS = 2000;

// "Overdue" changes at midnight although no note does.
const day = signal(today());
setInterval(() => (day.value = today()), 60_000);

/** Runs again whenever the vault's notes or the day change. */
export function useQuery(vault: string, q: string, firstRows: number) {
  const [limit, setLimit] = useState(firstRows);
  const { data, error } = useFetched(
    () => api.get<Result | Mistaken>(`/vaults/${vault}/query`, { q, limit }),
    [vault, q, limit, day.value, notesVersion(vault)],
  );
  return {
    result: data && "rows" in data ? data : undefined,
    mistaken: data && "mistake" in data ? data : undefined,
    error,
    more: limit < MOST_ROWS ? () => setLimit(Math.min(limit * 4, MOST_ROWS)) : undefined,
  };
}

export type Queried = ReturnType<typeof useQuery>;

import { api } from "../api/client";
import { notesVersion } from "../state/app";
import { useFetched } from "../ui/hooks";
import { lazy } from "../ui/lazy";
import type { QueryPin } from "./types";

const PinnedQuery = lazy(async () => (await import("./PinnedQuery")).PinnedQuery);

export function PinnedQueries({ vault }: { vault: string }) {
  const { data } = useFetched(
    () => api.get<{ pins: QueryPin[] }>(`/vaults/${vault}/query/pins`),
    [vault, notesVersion(vault)],
  );
  if (!data?.pins.length) return null;
  return (
    <div class="pinned-queries">
      {data.pins.map((one) => (
        <PinnedQuery key={one.query} vault={vault} {...one} />
      ))}
    </div>
  );
}

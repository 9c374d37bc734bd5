import { api } from "../api/client";
import type { Turn } from "../api/types";
import { Changes } from "../assistant/Changes";
import type { Call, Change } from "../assistant/types";
import { vaultById } from "../state/app";
import { useFetched } from "../ui/hooks";

function Journaled({ turn, vault }: { turn: Turn; vault: string }) {
  const { data } = useFetched(
    () => api.get<{ changes: Change[] }>(`/vaults/${vault}/changes`, { task: turn.id }),
    [vault, turn.id],
  );
  if (!data?.changes.length) return null;
  const changes = data.changes.map(({ id, summary }) => ({ vault, id, summary }));
  const call: Call = { id: "", tool: "changes", arguments: "{}", state: "done", at: 0, changes };
  return <Changes turn={{ ...turn, calls: [call] }} />;
}

/** If ibid was killed while an agent worked, only the journal knows what that agent changed. */
export function RecoveredChanges({ turn }: { turn: Turn }) {
  const vault = turn.details?.agent?.vault_id;
  if (!vault || turn.state === "done" || !vaultById(vault)) return null;
  return <Journaled turn={turn} vault={vault} />;
}

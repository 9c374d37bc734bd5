// What a turn changed, and the way back.
import { Undo2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { Turn } from "../api/types";
import { notesChanged, notesVersion, vaultById } from "../state/app";
import { openNote } from "../state/bridge";
import { Button, IconButton } from "../ui/Button";
import { capitalised, count, noteName } from "../ui/format";
import { useAction, useFetched } from "../ui/hooks";
import { wantsNewTab } from "../ui/keys";
import { Failure } from "../ui/Notice";
import { attempt } from "../ui/Toast";
import { saveTyping } from "./cards";
import type { Call, Change, FilePreview } from "./types";

const MOST_LINKS = 4;

type Made = { vault: string; id: string; summary: string; files: FilePreview[] };

function madeBy({ changes = [], files, card }: Call): Made[] {
  const parts = card?.kind === "review" ? card.parts : [];
  return changes.map((change) => ({
    ...change,
    files: files ?? parts.find(({ summary }) => summary === change.summary)?.files ?? [],
  }));
}

function Links({ vault, files }: Made) {
  const [all, setAll] = useState(false);
  const notes = files.filter(({ action }) => action !== "delete" && !action.endsWith("_folder"));
  const paths = [...new Set(notes.map(({ path, to }) => to ?? path))].filter((path) =>
    /\.\w+$/.test(path),
  );
  const shown = all ? paths : paths.slice(0, MOST_LINKS);
  if (!paths.length || !vaultById(vault)) return null;
  return (
    <div class="changes-links">
      {shown.map((path) => (
        <button
          class="truncate"
          data-tip={path}
          onClick={(event) =>
            void attempt(() => openNote({ vault, path }, { newTab: wantsNewTab(event) }))
          }
        >
          {noteName(path)}
        </button>
      ))}
      {shown.length < paths.length && (
        <button class="muted" onClick={() => setAll(true)}>
          {(paths.length - shown.length).toLocaleString()} more
        </button>
      )}
    </div>
  );
}

async function undoneIn(vault: string, task: string) {
  const { changes } = await api.get<{ changes: Change[] }>(`/vaults/${vault}/changes`, { task });
  return changes.filter(({ undone }) => undone).map(({ id }) => `${vault}/${id}`);
}

export function Changes({ turn }: { turn: Turn }) {
  const made = turn.calls.flatMap(madeBy);
  const vaults = [...new Set(made.map(({ vault }) => vault))].filter(vaultById);
  const { data: undone } = useFetched(
    async () => new Set((await Promise.all(vaults.map((one) => undoneIn(one, turn.id)))).flat()),
    vaults.flatMap((vault) => [vault, notesVersion(vault)]),
  );
  const { busy, error, run } = useAction();
  const isUndone = ({ vault, id }: Made) => undone?.has(`${vault}/${id}`) ?? false;
  const standing = made.filter((one) => !isUndone(one));

  const undo = (route: string, within: string[]) =>
    void run(async () => {
      await saveTyping();
      for (const vault of new Set(within)) {
        await api.post(`/vaults/${vault}/${route}/undo`);
        notesChanged(vault);
      }
    });
  const undoAll = () =>
    undo(
      `tasks/${turn.id}`,
      standing.map(({ vault }) => vault),
    );
  const left = made.length - standing.length;
  return (
    <section class="changes" role="group" aria-label="Changes">
      <div class="changes-head">
        <span class="grow" role="status">
          {count(made.length, "change")}
          {left > 0 && (
            <span class="muted"> · {standing.length ? `${left} undone` : "undone"}</span>
          )}
        </span>
        {standing.length > 0 && (
          <Button small icon={Undo2} disabled={busy} onClick={undoAll}>
            {made.length > 1 ? "Undo all" : "Undo"}
          </Button>
        )}
      </div>
      <ul>
        {made.map((one) => (
          <li>
            <div class="grow" dir="auto">
              {isUndone(one) ? (
                <s class="muted">{capitalised(one.summary)}</s>
              ) : (
                capitalised(one.summary)
              )}
              {!isUndone(one) && <Links {...one} />}
            </div>
            {made.length > 1 && !isUndone(one) && (
              <IconButton
                small
                icon={Undo2}
                label={`Undo: ${one.summary}`}
                data-tip="Undo this change"
                disabled={busy}
                onClick={() => undo(`changes/${one.id}`, [one.vault])}
              />
            )}
          </li>
        ))}
      </ul>
      <Failure error={error} />
    </section>
  );
}

import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { NoteRef } from "../api/types";
import { Diff } from "../assistant/Diff";
import { notesChanged, notesVersion } from "../state/app";
import { flushEditor } from "../state/bridge";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { capitalised, count, noteName } from "../ui/format";
import { useAction, useFetched } from "../ui/hooks";
import { Failure } from "../ui/Notice";
import { toast } from "../ui/Toast";
import type { Comparison, Version, Versions } from "./types";
import "./versions.css";

type Props = { note: NoteRef; onClose: () => void };

const timeOf = ({ until }: Version) =>
  new Date(until * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

type ListProps = { versions: Version[]; chosen: Version; onChoose: (id: string) => void };

function VersionList({ versions, chosen, onChoose }: ListProps) {
  return (
    <div class="version-list" role="radiogroup" aria-label="Versions">
      {versions.map((version) => (
        <label key={version.id}>
          <input
            type="radio"
            name="version"
            checked={version === chosen}
            onChange={() => onChoose(version.id)}
          />
          <span>Before {timeOf(version)}</span>
          <span class="muted">{capitalised(version.fate)}</span>
        </label>
      ))}
    </div>
  );
}

function ForgetDialog({ note, onClose, onDone }: Props & { onDone: () => void }) {
  const action = useAction();
  const forget = async () => {
    const { vault, path } = note;
    toast((await api.post<{ summary: string }>(`/vaults/${vault}/purge`, { path })).summary);
    notesChanged(vault);
    onDone();
  };
  return (
    <Dialog title={`Forget the history of ${noteName(note.path)}?`} onClose={onClose}>
      <p>
        This erases its versions, its changes that can be undone, and its quotes and the answers
        that cite it in past chats. It cannot be undone.
      </p>
      <p class="muted">
        The note itself, answers saved as notes, the system’s trash and backups stay as they are.
      </p>
      <Failure error={action.error} />
      <div class="dialog-actions">
        <Button autofocus onClick={onClose}>
          Cancel
        </Button>
        <Button kind="danger" disabled={action.busy} onClick={() => void action.run(forget)}>
          Forget
        </Button>
      </div>
    </Dialog>
  );
}

export function HistoryDialog({ note, onClose }: Props) {
  const { vault, path } = note;
  const [chosenId, choose] = useState<string>();
  const [forgetting, setForgetting] = useState(false);
  const action = useAction();
  const listed = useFetched(async () => {
    await flushEditor();
    return api.get<Versions>(`/vaults/${vault}/versions`, { path });
  }, [notesVersion(vault)]);
  const { versions = [], days = 0 } = listed.data ?? {};
  const chosen = versions.find(({ id }) => id === chosenId) ?? versions[0];
  const route = `/vaults/${vault}/versions/${chosen?.id}`;
  const compared = useFetched(
    async () => chosen && api.get<Comparison>(route, { path }),
    [chosen?.id, notesVersion(vault)],
  );
  const { hash, diff } = compared.data ?? {};

  const restore = async () => {
    const { change } = await api.post<{ change?: string }>(`${route}/restore`, { path, hash });
    notesChanged(vault);
    onClose();
    const undo = async () => {
      await flushEditor();
      await api.post(`/vaults/${vault}/changes/${change}/undo`);
      notesChanged(vault);
    };
    if (change) toast(`Restored ${noteName(path)}`, { label: "Undo", run: undo });
  };

  const keeping = days
    ? `Versions are kept for ${count(days, "day")}.`
    : "Versions are switched off (keep-versions is 0).";
  return (
    <>
      <Dialog title={`History of ${noteName(path)}`} class={chosen && "wide"} onClose={onClose}>
        {chosen && (
          <div class="versions">
            <VersionList versions={versions} chosen={chosen} onChoose={choose} />
            <section class="version-diff" aria-label="What restoring changes" tabIndex={0}>
              {diff && (
                <p class="muted">
                  {diff.length ? "Restoring it makes these changes" : "The note reads the same now"}
                </p>
              )}
              {diff && <Diff lines={diff} />}
            </section>
          </div>
        )}
        {listed.data && !chosen && <p>This note has no earlier version.</p>}
        {listed.data && <p class="muted">{keeping}</p>}
        <Failure error={action.error ?? listed.error ?? compared.error} />
        <div class="dialog-actions version-actions">
          <Button onClick={() => setForgetting(true)}>Forget history…</Button>
          {chosen && (
            <Button
              kind="primary"
              disabled={!diff || compared.stale || action.busy}
              onClick={() => void action.run(restore)}
            >
              Restore
            </Button>
          )}
        </div>
      </Dialog>
      {forgetting && (
        <ForgetDialog note={note} onClose={() => setForgetting(false)} onDone={onClose} />
      )}
    </>
  );
}

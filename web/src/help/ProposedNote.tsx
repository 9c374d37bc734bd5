// What a link would create, before anything is written.
import { useState } from "preact/hooks";
import { api } from "../api/client";
import { vaultById } from "../state/app";
import { createNote } from "../state/documents";
import { showNote } from "../state/tabs";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { useAction } from "../ui/hooks";
import { Failure } from "../ui/Notice";
import "./help.css";
import { proposedNote } from "./open";
import type { NewNoteTarget } from "./types";

const close = () => void (proposedNote.value = null);

export function ProposedNote({ note: { vault, path, text } }: { note: NewNoteTarget }) {
  const [name, setName] = useState(path);
  const action = useAction();
  const create = async () => {
    // The name may have been edited, so it is checked again.
    const link = `ibid://new?name=${encodeURIComponent(name)}`;
    const checked = await api.post<NewNoteTarget>("/links/resolve", { link, vault });
    const note = await createNote({ vault, path: checked.path }, text);
    close();
    showNote(note, { newTab: true, editing: !text, focus: true });
  };
  return (
    <Dialog title={`Create this note in ${vaultById(vault)?.name}?`} onClose={close}>
      <form onSubmit={action.onSubmit(create)}>
        <label class="field">
          Name
          <input
            class="input"
            autofocus={!path}
            autocomplete="off"
            value={name}
            onInput={(event) => setName(event.currentTarget.value)}
          />
        </label>
        {text ? (
          <pre class="help-proposed" tabIndex={0} aria-label="Its text">
            {text}
          </pre>
        ) : (
          <p class="muted">It will be empty.</p>
        )}
        <Failure error={action.error} />
        <div class="dialog-actions">
          <Button autofocus={!!path} onClick={close}>
            Cancel
          </Button>
          <Button kind="primary" type="submit" disabled={/(^|\/)\s*$/.test(name)}>
            Create
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

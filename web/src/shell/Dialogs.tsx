import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { fileDialog } from "../files/actions";
import { helpShown, proposedNote } from "../help/open";
import { Palette } from "../palette/Palette";
import { vaultById, vaults } from "../state/app";
import { createNote } from "../state/documents";
import { closeDialog, dialog, folderChooser } from "../state/panes";
import { showNote } from "../state/tabs";
import { trees } from "../state/trees";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { useAction } from "../ui/hooks";
import { lazy } from "../ui/lazy";
import { Failure } from "../ui/Notice";
import { FileDialogs, FolderChooser, Settings } from "./parts";

const HelpViewer = lazy(async () => (await import("../help/HelpViewer")).HelpViewer);
const ProposedNote = lazy(async () => (await import("../help/ProposedNote")).ProposedNote);

function NewNote({ vault, folder }: { vault: string; folder: string }) {
  const [name, setName] = useState(folder && `${folder}/`);
  const input = useRef<HTMLInputElement>(null);
  const action = useAction();
  useLayoutEffect(() => input.current?.setSelectionRange(name.length, name.length), []);
  const create = async () => {
    const path = `${name.trim().replace(/\.md$/i, "")}.md`;
    const note = await createNote({ vault, path }, "");
    closeDialog();
    showNote(note, { newTab: true, editing: true, focus: true });
  };
  const title = vaults.value.length > 1 ? `New note in ${vaultById(vault)?.name}` : "New note";
  return (
    <Dialog title={title} onClose={closeDialog}>
      <form onSubmit={action.onSubmit(create)}>
        <label class="field">
          Name
          <input
            ref={input}
            class="input"
            autofocus
            autocomplete="off"
            value={name}
            onInput={(event) => setName(event.currentTarget.value)}
          />
        </label>
        <p class="muted">A slash puts it in a folder, which is made if needed.</p>
        <Failure error={action.error} />
        <div class="dialog-actions">
          <Button onClick={closeDialog}>Cancel</Button>
          <Button kind="primary" type="submit" disabled={/(^|\/)\s*$/.test(name)}>
            Create
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

const MOST_SKIPPED_SHOWN = 500;

function SkippedFiles({ vault }: { vault: string }) {
  const skipped = trees.value[vault]?.skipped ?? [];
  const more = skipped.length - MOST_SKIPPED_SHOWN;
  return (
    <Dialog title="Files that were skipped" onClose={closeDialog}>
      <dl class="skipped" tabIndex={0}>
        {skipped.slice(0, MOST_SKIPPED_SHOWN).map(({ path, reason }) => (
          <div>
            <dt>{path}</dt>
            <dd class="muted">{reason}</dd>
          </div>
        ))}
      </dl>
      {more > 0 && <p class="muted">“ibid index” lists the other {more.toLocaleString()}.</p>}
    </Dialog>
  );
}

export function Dialogs() {
  const open = dialog.value;
  return (
    <>
      {open?.kind === "palette" && (
        <Palette key={open.start} start={open.start} newTab={open.newTab} />
      )}
      {open?.kind === "settings" && <Settings section={open.section} />}
      {open?.kind === "new-note" && <NewNote vault={open.vault} folder={open.folder} />}
      {open?.kind === "skipped" && <SkippedFiles vault={open.vault} />}
      {helpShown.value && <HelpViewer place={helpShown.value} />}
      {proposedNote.value && <ProposedNote note={proposedNote.value} />}
      {fileDialog.value && <FileDialogs />}
      {folderChooser.value && <FolderChooser vault={folderChooser.value.vault} />}
    </>
  );
}

import { useState } from "preact/hooks";

import { vaults } from "../state/app";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { useAction } from "../ui/hooks";
import { Failure } from "../ui/Notice";
import { keep, saving } from "./keep";
import { useFolders } from "./useFolders";

export function SaveDialog({ request }: { request: NonNullable<typeof saving.value> }) {
  const [vault, setVault] = useState(request.vault);
  const [folder, setFolder] = useState(request.folder);
  const [name, setName] = useState(request.name);
  const [remember, setRemember] = useState(true);
  const { error, onSubmit } = useAction();
  const { folders } = useFolders(vault, folder);
  const close = () => (saving.value = undefined);
  const save = onSubmit(async () => {
    const place = { vault, folder, name: name.trim() || undefined };
    await keep(
      request.route,
      { as: "note", ...place, remember: remember && request.canRemember },
      "Saved as",
    );
    close();
  });
  return (
    <Dialog title={request.title} onClose={close}>
      <form onSubmit={save}>
        <label class="field">
          Name
          <input
            class="input"
            autofocus
            dir="auto"
            placeholder="Taken from the title"
            value={name}
            onInput={(event) => setName(event.currentTarget.value)}
          />
        </label>
        {vaults.value.length > 1 && (
          <label class="field">
            Vault
            <select
              class="input"
              value={vault}
              onChange={(event) => setVault(event.currentTarget.value)}
            >
              {vaults.value.map((one) => (
                <option value={one.id}>{one.name}</option>
              ))}
            </select>
          </label>
        )}
        <label class="field">
          Folder
          <input
            class="input"
            list="chat-save-folders"
            placeholder="The top of the vault"
            value={folder}
            onInput={(event) => setFolder(event.currentTarget.value)}
          />
        </label>
        <datalist id="chat-save-folders">
          {folders.map((one) => (
            <option value={one} />
          ))}
        </datalist>
        {request.canRemember && (
          <label class="row">
            <input type="checkbox" checked={remember} onChange={() => setRemember(!remember)} />
            Use this folder next time
          </label>
        )}
        <Failure error={error} />
        <div class="dialog-actions">
          <Button onClick={close}>Cancel</Button>
          <Button kind="primary" type="submit">
            Save
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

import { Folder, FolderPlus, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { Vault } from "../api/types";
import { vaults } from "../state/app";
import { chooseFolder } from "../state/panes";
import { Button, IconButton } from "../ui/Button";
import { count } from "../ui/format";
import { useAction } from "../ui/hooks";
import { Failure } from "../ui/Notice";
import { VaultProgress } from "./VaultProgress";

function VaultRow({ vault }: { vault: Vault }) {
  const [removing, setRemoving] = useState(false);
  const action = useAction();
  return (
    <li>
      <div class="row">
        <Folder size={16} class="muted" aria-hidden />
        <div class="grow">
          <div class="truncate item-name">{vault.name}</div>
          <div class="truncate muted item-detail">{vault.root}</div>
        </div>
        {vault.present && <span class="muted">{count(vault.notes, "note")}</span>}
        <IconButton
          icon={Trash2}
          label={`Remove ${vault.name}`}
          aria-expanded={removing}
          onClick={() => setRemoving(!removing)}
        />
      </div>
      {removing && (
        <div class="row">
          <span class="grow muted">ibid stops reading this folder. Its files and chats stay.</span>
          <Button
            small
            kind="danger"
            onClick={() => action.run(() => api.delete(`/vaults/${vault.id}`))}
          >
            Remove
          </Button>
        </div>
      )}
      <Failure error={action.error} />
      <VaultProgress vault={vault} />
    </li>
  );
}

export function Folders() {
  const any = vaults.value.length > 0;
  return (
    <>
      {any && (
        <ul class="items">
          {vaults.value.map((vault) => (
            <VaultRow key={vault.id} vault={vault} />
          ))}
        </ul>
      )}
      <div>
        <Button kind={any ? "default" : "primary"} icon={FolderPlus} onClick={() => chooseFolder()}>
          {any ? "Add another folder" : "Add a folder"}
        </Button>
      </div>
    </>
  );
}

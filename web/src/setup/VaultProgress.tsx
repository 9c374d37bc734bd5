import { Pause, Play } from "lucide-preact";
import type { Vault } from "../api/types";
import { setPaused } from "../state/actions";
import { chooseFolder } from "../state/panes";
import { Button, IconButton } from "../ui/Button";
import { capitalised, progressText } from "../ui/format";
import { useLasting } from "../ui/hooks";
import { ProgressBar } from "../ui/ProgressBar";
import { attempt } from "../ui/Toast";

/** What a vault is busy with or needs from the user; nothing when all is well. */
export function VaultProgress({ vault, named }: { vault: Vault; named?: boolean }) {
  const { name, present, paused, notice } = vault;
  const indexing = vault.indexing ?? vault.upkeep;
  const busy = useLasting(indexing !== undefined, 300);
  if (!present) {
    return (
      <div class="vault-progress">
        <div class="row">
          <span class="grow">The folder “{name}” was not found.</span>
          <Button small onClick={() => chooseFolder(vault)}>
            Reconnect
          </Button>
        </div>
      </div>
    );
  }
  if (!busy && !paused && !notice) return null;
  const progress = busy ? indexing : undefined;
  return (
    <div class="vault-progress">
      {named && <strong class="truncate">{name}</strong>}
      {(progress || paused) && (
        <div class="row">
          <div class="grow">
            {progress && <div class="truncate">{capitalised(progress.what)}</div>}
            {progress && <div class="truncate muted">{progressText(progress)}</div>}
            {paused && <div class="muted">Indexing by meaning is paused</div>}
          </div>
          <IconButton
            small
            icon={paused ? Play : Pause}
            label={paused ? "Resume indexing" : "Pause indexing"}
            onClick={() => attempt(() => setPaused(vault, !paused))}
          />
        </div>
      )}
      {progress && <ProgressBar progress={progress} />}
      {notice && (
        <div class="muted vault-notice" data-tip={notice}>
          {capitalised(notice)}
        </div>
      )}
    </div>
  );
}

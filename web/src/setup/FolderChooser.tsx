import { CornerLeftUp, Folder } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { api } from "../api/client";
import type { Folders, Vault } from "../api/types";
import { currentVaultId } from "../state/app";
import { folderChooser } from "../state/panes";
import { Button, IconButton } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { fileName } from "../ui/format";
import { useAction, useFetched } from "../ui/hooks";
import { Failure } from "../ui/Notice";
import "./setup.css";

const close = () => (folderChooser.value = null);
const withSlash = (path: string) => (path.endsWith("/") ? path : `${path}/`);

/** Adds a folder or, given a vault, says where its folder has gone. The list follows the path. */
export function FolderChooser({ vault }: { vault?: Vault }) {
  const [typed, setTyped] = useState("");
  const input = useRef<HTMLInputElement>(null);
  const action = useAction();
  const begun = fileName(typed);
  const path = typed.slice(0, typed.length - begun.length) || undefined;
  const { data, error, stale } = useFetched(() => api.get<Folders>("/folders", { path }), [path]);
  // With the list, not a frame later: a key pressed in between would lose the start of the path.
  useLayoutEffect(() => {
    if (data) setTyped((now) => now || withSlash(data.path));
  }, [data === undefined]);

  const enter = (folder: string) => {
    setTyped(withSlash(folder));
    input.current?.focus();
  };
  async function submit() {
    const root = typed.trim();
    const call = vault
      ? api.patch<Vault>(`/vaults/${vault.id}`, { root })
      : api.post<Vault>("/vaults", { root });
    currentVaultId.value = (await call).id;
    close();
  }
  function stepThroughFolders(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const stops = [
      ...(event.currentTarget as Element).querySelectorAll<HTMLElement>(
        "input, .folder-list button",
      ),
    ];
    stops[stops.findIndex((stop) => stop === event.target) + step]?.focus();
  }

  const folders =
    data?.folders.filter((name) => name.toLowerCase().startsWith(begun.toLowerCase())) ?? [];
  return (
    <Dialog
      title={vault ? `Where is “${vault.name}” now?` : "Add a folder of notes"}
      onClose={close}
    >
      <form onSubmit={action.onSubmit(submit)} onKeyDown={stepThroughFolders}>
        {vault && <p class="muted">It was at {vault.root}. Its chats come along.</p>}
        <div class="row">
          <input
            ref={input}
            class="input"
            aria-label="Folder"
            autofocus
            autocomplete="off"
            spellcheck={false}
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
          <IconButton
            icon={CornerLeftUp}
            label="Up one folder"
            disabled={!data?.parent}
            onClick={() => enter(data?.parent ?? "")}
          />
        </div>
        <div class="folder-list" role="group" aria-label="Folders here" tabIndex={0}>
          {folders.map((name) => (
            <button
              type="button"
              class="option row"
              tabIndex={-1}
              disabled={stale}
              onClick={() => enter(withSlash(data?.path ?? "") + name)}
            >
              <Folder size={15} class="muted" aria-hidden />
              <span class="truncate">{name}</span>
            </button>
          ))}
          {!folders.length && !stale && <p class="muted">{error ?? "No folders here."}</p>}
        </div>
        <Failure error={action.error} />
        <div class="dialog-actions">
          <Button onClick={close}>Cancel</Button>
          <Button kind="primary" type="submit" disabled={!typed.trim()}>
            {vault ? "Reconnect" : "Add this folder"}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

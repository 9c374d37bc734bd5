import { Download, LoaderCircle, TriangleAlert } from "lucide-preact";
import type { Progress } from "../api/types";
import { appState, vaults } from "../state/app";
import { openSettings } from "../state/bridge";
import { isChatWindow } from "../state/link";
import { sidebarShown } from "../state/panes";
import { activeDocument, activeTab } from "../state/tabs";
import { capitalised } from "../ui/format";
import { useLasting } from "../ui/hooks";
import { PrivacyBadge } from "../ui/PrivacyBadge";

const percent = (progress?: Progress) =>
  progress?.total ? ` ${Math.floor((100 * progress.done) / progress.total)}%` : "";

function ModelStatus() {
  const { ai, model, download } = appState.value;
  const warning = download?.error ?? model?.problem;
  if (!ai || (!download && !warning)) return null;
  const Icon = warning ? TriangleAlert : Download;
  const trouble = download?.error ? "The download failed" : "The model is not ready";
  return (
    <button
      class={`status-item shrinks ${warning ? "tone-warning" : ""}`}
      data-tip={warning}
      onClick={() => void openSettings("models")}
    >
      <Icon size={13} aria-hidden />
      <span class="truncate">
        {warning ? trouble : `Downloading ${download?.source}${percent(download?.progress)}`}
      </span>
    </button>
  );
}

/** For when the sidebar, which says more, is out of sight. */
function IndexStatus() {
  const progress = vaults.value.find((vault) => vault.indexing)?.indexing;
  if (!useLasting(progress !== undefined, 400) || !progress) return null;
  return (
    <button class="status-item shrinks" onClick={() => void openSettings("folders")}>
      <LoaderCircle size={13} aria-hidden />
      <span class="truncate">{capitalised(progress.what) + percent(progress)}</span>
    </button>
  );
}

function SaveStatus() {
  const open = activeDocument.value;
  if (!open?.note.value || !activeTab.value?.editing) return null;
  if (open.trouble.value) return <span class="status-item tone-warning">Not saved</span>;
  const saved = open.note.value.read_only ? "Read only" : "Saved";
  return <span class="status-item">{open.draft.value === null ? saved : "Saving…"}</span>;
}

export function StatusBar() {
  return (
    <footer class="status-bar">
      {(isChatWindow || !sidebarShown.value) && <IndexStatus />}
      <span class="grow" />
      {!isChatWindow && <SaveStatus />}
      <ModelStatus />
      <PrivacyBadge />
    </footer>
  );
}

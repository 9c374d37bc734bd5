import { ScanText } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import { api, withQuery } from "../api/client";
import type { Note, NoteRef } from "../api/types";
import { appState, notesVersion } from "../state/app";
import { Button } from "../ui/Button";
import { capitalised, count, fileName, progressText } from "../ui/format";
import { useAction, useFetched } from "../ui/hooks";
import { Failure } from "../ui/Notice";
import { ProgressBar } from "../ui/ProgressBar";
import "./documents.css";

type Props = {
  note: NoteRef;
  /** Called once, when a reading that the strip saw has made the file searchable. */
  onAskAgain?: () => void;
};

/** Offers to read a scan's text, and follows that. Nothing for a file with no such pages. */
export function ScanStrip({ note: { vault, path }, onAskAgain }: Props) {
  const job = appState.value.scans?.find((one) => one.vault === vault && one.path === path);
  const running = job !== undefined && !job.error;
  const { data: note, stale } = useFetched(
    () => api.get<Note>(`/vaults/${vault}/note`, { path }),
    [vault, path, notesVersion(vault), running],
  );
  const action = useAction();
  const sawScan = useRef(false);
  useEffect(() => {
    if (running || note?.scan) sawScan.current = true;
    if (!sawScan.current || running || stale || !note || note.scan) return;
    sawScan.current = false;
    onAskAgain?.();
  }, [running, note, stale]);
  if (!note?.scan && !running) return null;

  const address = withQuery(`/vaults/${vault}/scans`, { path });
  const name = fileName(path);
  const unread = note?.scan?.pages ?? 0;
  const progress = job?.progress ?? { what: "Reading", done: 0, total: 0, unit: "items" };
  const what = unread < (note?.pages ?? 0) ? `has ${count(unread, "scanned page")}` : "is a scan";
  return (
    <section class="scan-strip" aria-label="Scan">
      <ScanText size={15} aria-hidden />
      <span class="banner-text" role="status">
        {running ? `Reading ${name}… ` : `${name} ${what}, whose text cannot be searched yet.`}
        {running && progress.total > 0 && (
          <span class="muted">
            page {progressText({ ...progress, done: Math.min(progress.done + 1, progress.total) })}
          </span>
        )}
      </span>
      <Button
        small
        kind={running ? "default" : "primary"}
        data-tip={running ? undefined : "Reads the text on this computer. The file stays as it is."}
        onClick={() => void action.run(() => (running ? api.delete(address) : api.post(address)))}
      >
        {running ? "Stop" : "Make searchable"}
      </Button>
      {running && <ProgressBar progress={progress} />}
      <Failure error={action.error ?? (job?.error && capitalised(job.error))} />
    </section>
  );
}

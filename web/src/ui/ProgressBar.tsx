import type { Progress } from "../api/types";

/** Moves to and fro while the total is unknown. */
export function ProgressBar({ progress: { what, done, total } }: { progress: Progress }) {
  const percent = total ? Math.min(100, Math.floor((100 * done) / total)) : undefined;
  return (
    <div class="progress" role="progressbar" aria-label={what || "Working"} aria-valuenow={percent}>
      <div class={total ? "" : "unknown"} style={{ width: `${percent ?? 30}%` }} />
    </div>
  );
}

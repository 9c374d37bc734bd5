import { RotateCcw, TriangleAlert } from "lucide-preact";
import { api } from "../api/client";
import type { Turn } from "../api/types";
import { Button } from "../ui/Button";
import { attempt } from "../ui/Toast";

/** The offer to restart a local engine that has stopped working on this turn. */
export function Stalled({ turn: { state, details } }: { turn: Turn }) {
  if (state !== "running" || !details?.stalled) return null;
  return (
    <div class="chat-failure tone-warning" role="alert">
      <TriangleAlert size={15} aria-hidden />
      <p class="grow">The engine has been neither loading nor working for {details.stalled} s.</p>
      <Button
        small
        icon={RotateCcw}
        onClick={() => void attempt(() => api.post("/engine/restart"))}
      >
        Restart
      </Button>
    </div>
  );
}

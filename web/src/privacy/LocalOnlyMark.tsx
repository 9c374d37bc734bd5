import { Lock } from "lucide-preact";
import type { NoteRef } from "../api/types";
import { localOnlyAround } from "./localOnly";

export function LocalOnlyMark({ place }: { place: NoteRef }) {
  if (localOnlyAround(place) !== place.path) return null;
  return (
    <span
      class="row muted"
      role="img"
      aria-label="Local-only"
      data-tip="Local-only: never given to a remote model or an MCP client"
    >
      <Lock size={12} aria-hidden />
    </span>
  );
}

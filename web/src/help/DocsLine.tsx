// What stands around an answer from ibid's own docs.
import { BookOpen } from "lucide-preact";
import type { Turn } from "../api/types";
import { canDigDeeper, digDeeper } from "../chat/ask";
import { focusComposer } from "../chat/draft";
import { attempt } from "../ui/Toast";
import "./help.css";
import { openHelp, sectionName } from "./open";
import type { DocsDetail } from "./types";

export function DocsBadge({ turn, docs }: { turn: Turn; docs: DocsDetail }) {
  return (
    <div class="help-line">
      <button
        class="badge tone-accent"
        data-tip="From ibid’s own docs, not your notes"
        onClick={() => void openHelp(docs.sections[0])}
      >
        <BookOpen size={12} aria-hidden />
        Docs
      </button>
      {docs.guessed && canDigDeeper(turn) && (
        <button
          class="muted"
          onClick={() => void attempt(() => digDeeper(turn).then(focusComposer))}
        >
          Search my notes instead
        </button>
      )}
    </div>
  );
}

export function DocsSections({ docs: { sections } }: { docs: DocsDetail }) {
  if (!sections.length) return null;
  return (
    <div class="help-line" role="group" aria-label="In the help">
      {sections.map((section) => (
        <button class="help-link" onClick={() => void openHelp({ address: section.address })}>
          <BookOpen size={12} aria-hidden />
          <span class="truncate">{sectionName(section)}</span>
        </button>
      ))}
    </div>
  );
}

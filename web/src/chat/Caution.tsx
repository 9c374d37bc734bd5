import { Telescope, TriangleAlert } from "lucide-preact";
import type { Turn } from "../api/types";
import { Button } from "../ui/Button";
import { attempt } from "../ui/Toast";
import { canDigDeeper, digDeeper } from "./ask";
import { focusComposer } from "./draft";
import { isAboutClaim } from "./wording";

export const BADGES = {
  check_citations: ["Check the citations", "Parts of this answer may not match what they cite."],
  sources_disagree: ["Your notes disagree", "Another note contradicts what this answer cites."],
  unverified: ["Unverified", "This answer cites none of the passages that were read."],
  not_from_notes: ["Not from your notes", "Notes were read, but this answer is not from them."],
  no_match: ["No match in your notes", "Nothing in your notes is near this question."],
};

const DOCS_BADGES = {
  ...BADGES,
  not_from_notes: ["Not from the docs", "The docs were read, but this answer is not from them."],
};

/** What the docs say with no model speaks for itself. */
export const hasCaution = ({ status = "grounded", cautions, details, model }: Turn) =>
  (status !== "grounded" && !(details?.docs && !model)) || cautions.length > 0;

/** The claims' own reasons are at their marks, so here they are only counted. */
export function linesOf({ cautions, details, sources }: Turn): string[] {
  const marked = details?.claims?.filter((claim) => !claim.supported).length;
  if (!marked) return cautions;
  const read = details?.docs ? "docs" : sources.some(({ url }) => url) ? "sources" : "notes";
  const summary = `The ${read} do not support the ${marked === 1 ? "underlined statement" : `${marked} underlined statements`}.`;
  return [summary, ...cautions.filter((line) => !isAboutClaim(line))];
}

export function Caution({ turn, onClick }: { turn: Turn; onClick: () => void }) {
  const { status = "grounded" } = turn;
  const [label = "Take care", meaning] =
    status === "grounded" ? [] : (turn.details?.docs ? DOCS_BADGES : BADGES)[status];
  const lines = linesOf(turn);
  return (
    <div class="chat-caution">
      <div class="row">
        <button class="badge tone-warning" data-tip={meaning} onClick={onClick}>
          <TriangleAlert size={12} aria-hidden />
          {label}
        </button>
        {canDigDeeper(turn) && (
          <Button
            small
            kind="ghost"
            icon={Telescope}
            data-tip="Ask again with a wider search"
            onClick={() => void attempt(() => digDeeper(turn).then(focusComposer))}
          >
            Dig deeper
          </Button>
        )}
      </div>
      {lines.map((line) => (
        <p>{line}</p>
      ))}
    </div>
  );
}

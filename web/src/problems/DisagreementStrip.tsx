import { ChevronRight, GitCompareArrows } from "lucide-preact";
import { useState } from "preact/hooks";
import type { NoteRef } from "../api/types";
import { activeTab, showNote } from "../state/tabs";
import { Button } from "../ui/Button";
import { dayText } from "../ui/dates";
import { attempt } from "../ui/Toast";
import { matterOf, settle, useProblems, type Settling } from "./problems";
import "./problems.css";
import type { Contradiction, StatedFact } from "./types";

const SHOWN_AT_FIRST = 20;

function Side({ vault, fact, name }: { vault: string; fact: StatedFact; name?: string }) {
  const show = () =>
    showNote({ vault, path: fact.path }, { span: fact, newTab: Boolean(name), focus: true });
  return (
    <button class="disagreement-side" data-tip={`${fact.path}, line ${fact.line}`} onClick={show}>
      <span class="row">
        <bdi class="truncate grow">{name ?? "This note"}</bdi>
        {fact.date && <span>{dayText(fact.date)}</span>}
      </span>
      <strong dir="auto">{fact.value}</strong>
      <span class="disagreement-quote" dir="auto">
        {fact.plain}
      </span>
    </button>
  );
}

function Disagreement({ vault, pair }: { vault: string; pair: Contradiction }) {
  const [busy, setBusy] = useState(false);
  const action = (how: Settling, tip: string) => ({
    small: true,
    disabled: busy,
    "data-tip": tip,
    onClick: () => {
      setBusy(true);
      void attempt(() => settle(vault, pair, how)).then(() => setBusy(false));
    },
  });
  const other = pair.there.title;
  return (
    <li>
      <div class="row">
        <bdi class="truncate disagreement-matter">{matterOf(pair)}</bdi>
        {pair.marked && <span class="badge tone-warning">Marked</span>}
        {pair.by_model && <span class="badge">Judged by the model</span>}
      </div>
      <div class="disagreement-sides">
        <Side vault={vault} fact={pair.here} />
        <Side vault={vault} fact={pair.there} name={other} />
      </div>
      <div class="disagreement-actions">
        <Button {...action("newer", `This whole note then supersedes ${other}`)}>
          This is newer
        </Button>
        <Button {...action("older", `${other} then supersedes this whole note`)}>
          The other is newer
        </Button>
        {!pair.marked && (
          <Button {...action("contradicting", "Links the two notes; they stay flagged")}>
            Mark as contradicting
          </Button>
        )}
        <Button kind="ghost" {...action("dismiss", "A false alarm. No note is changed")}>
          Dismiss
        </Button>
      </div>
    </li>
  );
}

/** The facts of a note that other notes state differently. */
export function DisagreementStrip({ note: { vault, path } }: { note: NoteRef }) {
  const pairs = useProblems(vault, { kind: "contradictions", path }).data?.contradictions ?? [];
  const [unfolded, setUnfolded] = useState<boolean>();
  const [shown, setShown] = useState(SHOWN_AT_FIRST);
  const [first] = pairs;
  if (!first) return null;
  // It stays small over an editor, where it may appear in the middle of a sentence.
  const open = unfolded ?? (!activeTab.value?.editing && pairs.some(({ marked }) => !marked));
  const notes = new Set(pairs.map(({ there }) => there.path)).size;
  return (
    <section class="checks disagreements" aria-label="Contradictions">
      <div class="checks-bar">
        <button class="checks-summary" aria-expanded={open} onClick={() => setUnfolded(!open)}>
          <GitCompareArrows size={15} class="tone-warning" aria-hidden />
          <span class="truncate">
            {notes > 1 ? `${notes} notes disagree` : `${first.there.title} disagrees`} with this
            note{pairs.length > 1 && ` on ${pairs.length} points`}
          </span>
          <ChevronRight size={14} class="muted chevron" aria-hidden />
        </button>
      </div>
      {open && (
        <ul>
          {pairs.slice(0, shown).map((pair) => (
            <Disagreement key={pair.id} vault={vault} pair={pair} />
          ))}
          {pairs.length > shown && (
            <li>
              <Button small kind="ghost" onClick={() => setShown(2 * shown)}>
                Show more
              </Button>
            </li>
          )}
        </ul>
      )}
    </section>
  );
}

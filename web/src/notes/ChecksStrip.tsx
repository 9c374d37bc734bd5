import { ChevronRight, MessageSquare, RefreshCw } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { Checks, CheckState, CitationCheck, Note } from "../api/types";
import { appState, notesVersion } from "../state/app";
import { requestChat } from "../state/dock";
import { showNote } from "../state/tabs";
import { needsReview, trees } from "../state/trees";
import { Button } from "../ui/Button";
import { count, modelLabel, noteName } from "../ui/format";
import { useFetched } from "../ui/hooks";
import { Failure } from "../ui/Notice";
import { CHECKS } from "./checkStates";

function Passage({ citation: { diff, saved } }: { citation: CitationCheck }) {
  const pieces = diff?.map(({ op, text }) =>
    op === "same" ? text : op === "added" ? <ins>{text}</ins> : <del>{text}</del>,
  );
  return <blockquote dir="auto">{pieces ?? saved}</blockquote>;
}

function Citation({ citation, vault }: { citation: CitationCheck; vault: string }) {
  const { n, path, state, now } = citation;
  const { label, tone, meaning } = CHECKS[state];
  const open = () =>
    now &&
    showNote(
      { vault: now.vault_id ?? vault, path: now.path },
      { span: now, newTab: true, focus: true },
    );
  return (
    <li>
      <div class="row">
        <span class="check-number">{n}</span>
        <span class="truncate check-source" data-tip={now?.path ?? path}>
          {noteName(now?.path ?? path)}
        </span>
        <span class="truncate grow muted">
          {now && `line ${now.line}`}
          {now && now.path !== path && `, was in ${path}`}
        </span>
        {now && (
          <Button small kind="ghost" onClick={open}>
            Open source
          </Button>
        )}
        <span class={`badge ${tone}`} data-tip={meaning}>
          {label}
        </span>
      </div>
      <Passage citation={citation} />
    </li>
  );
}

function summaryOf({ citations, problem }: Checks): string {
  if (!citations.length) return problem ? "The citations cannot be checked" : "No citations";
  const tally = (Object.keys(CHECKS) as CheckState[])
    .toReversed()
    .map((state) => ({ state, n: citations.filter((one) => one.state === state).length }))
    .filter(({ n }) => n > 0);
  return tally.map(({ state, n }, at) => `${at ? n : count(n, "citation")} ${state}`).join(", ");
}

const WHEN = { dateStyle: "medium", timeStyle: "short" } as const;

/** What has become of the passages that a saved answer cites. */
export function ChecksStrip({ note: { vault, path, hash } }: { note: Note }) {
  const [checkedAt, setCheckedAt] = useState<number>();
  const [unfolded, setUnfolded] = useState<boolean>();
  const {
    data: checks,
    error,
    stale,
  } = useFetched(
    () => api.get<Checks>(`/vaults/${vault}/checks`, { path }),
    [hash, notesVersion(vault), trees.value[vault]?.checks[path], checkedAt],
  );
  if (!checks) return <Failure error={error} />;
  const { question, scope, asked, model, problem, citations } = checks;
  const { tone, icon: Glyph } = CHECKS[checks.state];
  const open = unfolded ?? needsReview(checks.state);
  const origin = [
    asked > 0 && `Asked ${new Date(asked).toLocaleString(undefined, WHEN)}`,
    model && modelLabel(model),
  ];
  return (
    <section class="checks" aria-label="Citation checks">
      <div class="checks-bar">
        <button class="checks-summary" aria-expanded={open} onClick={() => setUnfolded(!open)}>
          <Glyph size={15} class={tone} aria-hidden />
          <span class="truncate">{summaryOf(checks)}</span>
          <ChevronRight size={14} class="muted chevron" aria-hidden />
        </button>
        <span class="muted" role="status">
          {checkedAt &&
            (stale ? "Checking…" : `Checked ${new Date(checkedAt).toLocaleTimeString()}`)}
        </span>
        <span class="checks-actions">
          <Button small kind="ghost" icon={RefreshCw} onClick={() => setCheckedAt(Date.now())}>
            Check again
          </Button>
          <Button
            small
            kind="ghost"
            icon={MessageSquare}
            disabled={!question || !appState.value.ai}
            onClick={() => requestChat({ kind: "ask", question, scope })}
          >
            Ask again
          </Button>
        </span>
      </div>
      {open && (
        <div class="checks-list" tabIndex={0} role="group" aria-label="Citations">
          <Failure error={problem} />
          <ul>
            {citations.map((citation) => (
              <Citation citation={citation} vault={vault} />
            ))}
          </ul>
          <p class="muted">{origin.filter(Boolean).join(" · ")}</p>
        </div>
      )}
    </section>
  );
}

import { signal } from "@preact/signals";
import { Folder, Sparkles, X } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { api } from "../api/client";
import type { SearchResult } from "../api/types";
import { appState, notesVersion, vaultById, vaults } from "../state/app";
import { focusSidebar, searchPlace, searchQuery, sidebarWantsFocus } from "../state/panes";
import { showNote } from "../state/tabs";
import { IconButton } from "../ui/Button";
import { count } from "../ui/format";
import { useFetched } from "../ui/hooks";
import { Failure } from "../ui/Notice";
import { useChoice } from "../ui/useChoice";
import { SpanSummary } from "./SpanSummary";

const FIRST_HITS = 20;
const MORE_HITS = 100;
const byMeaning = signal(false);
/** The query for which the longer list was asked for. */
const extended = signal("");

export function SearchView() {
  const input = useRef<HTMLInputElement>(null);
  const q = searchQuery.value;
  const place = searchPlace.value;
  const { ai } = appState.value;
  const typing = ai && byMeaning.value ? undefined : 1;
  const limit = extended.value === q ? MORE_HITS : FIRST_HITS;
  const versions = vaults.value.map(({ id }) => notesVersion(id));
  const { data, error, stale } = useFetched(
    async () =>
      q.trim() ? api.get<SearchResult>("/search", { q, ...place, limit, typing }) : undefined,
    [q, place?.vault, place?.folder, typing, limit, ...versions],
  );
  const hits = data?.hits ?? [];
  const choice = useChoice({
    items: hits,
    query: q,
    stale,
    choose: (span, newTab) =>
      showNote({ vault: span.vault_id ?? "", path: span.path }, { span, newTab }),
  });
  useLayoutEffect(() => {
    if (!sidebarWantsFocus.value) return;
    input.current?.focus();
    input.current?.select();
    sidebarWantsFocus.value = false;
  }, [sidebarWantsFocus.value]);

  function onEscape(event: KeyboardEvent) {
    if (event.key !== "Escape") return;
    if (q) searchQuery.value = "";
    else focusSidebar("files");
  }

  const summary =
    hits.length === limit
      ? `The best ${limit} notes`
      : hits.length
        ? count(hits.length, "note")
        : "No note matches.";
  return (
    <div class="search" role="search" aria-busy={stale} onKeyDown={onEscape}>
      <div class="search-box">
        <input
          {...choice.input}
          ref={input}
          class="input"
          aria-label="Search the notes"
          placeholder="Search…"
          value={q}
          onInput={(event) => (searchQuery.value = event.currentTarget.value)}
        />
        {ai && (
          <IconButton
            small
            icon={Sparkles}
            label="Search by meaning too"
            aria-pressed={byMeaning.value}
            onClick={() => (byMeaning.value = !byMeaning.value)}
          />
        )}
      </div>
      {place && (
        <div class="search-line">
          <Folder size={13} aria-hidden />
          <span class="truncate grow">{place.folder ?? vaultById(place.vault)?.name}</span>
          <IconButton
            small
            icon={X}
            label="Search everywhere"
            onClick={() => (searchPlace.value = null)}
          />
        </div>
      )}
      <Failure error={error} />
      <div class="search-line muted">
        <span class="grow" role="status">
          {data && summary}
        </span>
        {hits.length === FIRST_HITS && limit === FIRST_HITS && (
          <button class="tone-accent" onClick={() => (extended.value = q)}>
            Show more
          </button>
        )}
      </div>
      {data?.notices.map((notice) => (
        <p class="search-line muted">{notice}</p>
      ))}
      <div {...choice.list} class="options" aria-label="Results">
        {hits.map((hit, index) => (
          <div {...choice.option(index)} class="option span-summary">
            <SpanSummary span={hit} marks={hit.marks} />
          </div>
        ))}
      </div>
    </div>
  );
}

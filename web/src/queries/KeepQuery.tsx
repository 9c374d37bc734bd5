import { FileInput, Pin } from "lucide-preact";
import { useState } from "preact/hooks";
import type { NoteRef, Turn } from "../api/types";
import { vaultById } from "../state/app";
import { activeNote } from "../state/bridge";
import { Button } from "../ui/Button";
import { noteName } from "../ui/format";
import { attempt } from "../ui/Toast";
import { keepInNote, pin } from "./actions";
import { Results } from "./Results";
import { useQuery } from "./useQuery";

const FIRST_ROWS = 50;

type Props = { vault: string; query: string; title?: string; note: NoteRef | null };

export function KeepButtons({ vault, query, title, note }: Props) {
  const path = note?.vault === vault && /\.(md|markdown|html?)$/i.test(note.path) && note.path;
  return (
    <>
      {path && (
        <Button
          small
          icon={FileInput}
          data-tip="Keep it live at the end of that note"
          onClick={() => void attempt(() => keepInNote(vault, path, query))}
        >
          <span class="truncate">Add to {noteName(path)}</span>
        </Button>
      )}
      <Button small icon={Pin} onClick={() => void attempt(() => pin(vault, query, title))}>
        Pin to sidebar
      </Button>
    </>
  );
}

function ResultNow({ vault, query }: { vault: string; query: string }) {
  return (
    <div class="live-query">
      <Results vault={vault} queried={useQuery(vault, query, FIRST_ROWS)} compact />
    </div>
  );
}

function Offer({ vault, query, title, named }: Omit<Props, "note"> & { named: boolean }) {
  const [live, setLive] = useState(false);
  return (
    <div class="query-offer">
      <div class="query-buttons" role="group" aria-label="Keep this query">
        {named && <span class="muted">{vaultById(vault)?.name}</span>}
        <Button small aria-expanded={live} onClick={() => setLive(!live)}>
          {live ? "Hide" : "Show live"}
        </Button>
        <KeepButtons vault={vault} query={query} title={title} note={activeNote.value} />
      </div>
      {live && <ResultNow vault={vault} query={query} />}
    </div>
  );
}

/** Under an answer that a query gave. */
export function KeepQuery({ turn: { details, question } }: { turn: Turn }) {
  const queries = details?.queries?.filter((one) => vaultById(one.vault_id)) ?? [];
  return (
    <>
      {queries.map(({ vault_id, query }) => (
        <Offer vault={vault_id} query={query} title={question} named={queries.length > 1} />
      ))}
    </>
  );
}

import { Maximize2, X } from "lucide-preact";
import { useMemo } from "preact/hooks";
import { api } from "../api/client";
import type { NoteRef } from "../api/types";
import { dragNote } from "../shell/noteMenu";
import { notesVersion, vaultById } from "../state/app";
import { showNote } from "../state/tabs";
import { IconButton } from "../ui/Button";
import { useFetched } from "../ui/hooks";
import { showGraph, toggleRelated } from "./open";
import { Stage } from "./stage";
import { Surface } from "./Surface";
import type { RelatedNote } from "./types";
import { useScene } from "./useScene";
import "./graph.css";

function Sketch({ note: { vault, path } }: { note: NoteRef }) {
  const stage = useMemo(() => new Stage(), []);
  useScene(stage, { vault, style: "sketch", query: { around: path, limit: 30 } });
  const open = (node: { path: string }) => showNote({ vault, path: node.path });
  return (
    <Surface stage={stage} label="The graph around this note" actions={{ open, small: true }} />
  );
}

/** Beside the note, or below it in a narrow pane. */
export function RelatedPane({ note }: { note: NoteRef }) {
  const { vault, path } = note;
  const { data, error } = useFetched(
    () => api.get<{ related: RelatedNote[] }>(`/vaults/${vault}/related`, { path }),
    [vault, path, notesVersion(vault), vaultById(vault)?.insight],
  );
  return (
    <aside class="related" aria-label="Related notes">
      <header>
        <h2 class="grow">Related</h2>
        <IconButton
          small
          icon={Maximize2}
          label="Show the graph around this note"
          onClick={() => showGraph(vault, path)}
        />
        <IconButton small icon={X} label="Hide the related notes" onClick={toggleRelated} />
      </header>
      {Boolean(data?.related.length) && <Sketch note={note} />}
      <div class="related-list">
        {data?.related.map((other) => (
          <button
            key={other.path}
            data-tip={other.path}
            draggable
            onDragStart={(event) => dragNote(event, { vault, path: other.path })}
            onClick={(event) =>
              showNote(
                { vault, path: other.path },
                { newTab: event.ctrlKey || event.metaKey, focus: true },
              )
            }
          >
            <span class="truncate">{other.title}</span>
            <span class="muted">{other.why}</span>
          </button>
        ))}
        {(error || data?.related.length === 0) && (
          <p class="muted">{error ?? "No note is linked with this one or like it yet."}</p>
        )}
      </div>
    </aside>
  );
}

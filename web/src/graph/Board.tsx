// What the graph and the timeline have in common: search, the legend, zoom and the selection.
import {
  ChevronRight,
  FileText,
  Maximize,
  MessageSquare,
  Minus,
  Plus,
  Search,
  SquareDashedMousePointer,
  Waypoints,
  X,
} from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { api } from "../api/client";
import { notesVersion } from "../state/app";
import { requestChat } from "../state/dock";
import { remembered } from "../state/layout";
import { noteWantsFocus, showNote } from "../state/tabs";
import { Button, IconButton } from "../ui/Button";
import { count } from "../ui/format";
import { useFetched, useLasting } from "../ui/hooks";
import { Failure } from "../ui/Notice";
import { toast } from "../ui/Toast";
import type { Figure, Node } from "./figure";
import { showGraph } from "./open";
import type { Stage } from "./stage";
import { choose, Surface, Swatch } from "./Surface";
import { useScene, type Source } from "./useScene";
import "./graph.css";

// The server's limit.
const MOST_ASKED = 2000;
const legendOpen = remembered("graphLegend", false);

function askAbout(vault: string, nodes: Node[]) {
  if (nodes.length > MOST_ASKED) {
    return void toast(`Select at most ${count(MOST_ASKED, "note")}, or ask about the whole vault.`);
  }
  requestChat({ kind: "new" });
  requestChat({ kind: "notes", notes: nodes.map(({ path }) => ({ vault, path })) });
}

function Finder({ stage, vault }: { stage: Stage; vault: string }) {
  const [text, setText] = useState("");
  const { data } = useFetched(
    async () =>
      text.trim()
        ? api.get<{ paths: string[] }>(`/vaults/${vault}/graph/matches`, { q: text })
        : undefined,
    [text, notesVersion(vault)],
  );
  useEffect(() => {
    stage.matches.value = data ? new Set(data.paths) : null;
    return () => void (stage.matches.value = null);
  }, [data]);
  const found = data?.paths.flatMap((path) => stage.figure.value?.byPath.get(path) ?? []);
  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Escape") setText("");
    if (event.key !== "Enter" || event.isComposing || !found) return;
    const at = found.findIndex((node) => node === stage.focused.value);
    stage.focus(found.at((event.shiftKey ? Math.max(at, 0) - 1 : at + 1) % found.length), 0.8);
  }
  return (
    <div class="graph-finder">
      <Search size={14} class="muted" aria-hidden />
      <input
        aria-label="Find notes"
        placeholder="Find"
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      {found && (
        <Button
          small
          kind="ghost"
          disabled={!found.length}
          onClick={() => {
            stage.select(found);
            stage.focus(undefined);
            stage.frame(found);
            setText("");
          }}
        >
          {found.length ? `Select ${found.length.toLocaleString()}` : "None"}
        </Button>
      )}
    </div>
  );
}

function Legend({ stage, figure, topics }: { stage: Stage; figure: Figure; topics: boolean }) {
  const { groups, notes, links, cut_short } = figure.scene;
  const facts = [
    `${cut_short ? "The nearest " : ""}${count(notes.length, "note")}`,
    figure.style !== "timeline" && count(links.length, "link"),
    groups.length > 0 && count(groups.length, topics ? "topic" : "folder"),
  ];
  return (
    <div class="graph-legend graph-float">
      {legendOpen.value && (
        <ul aria-label={topics ? "Topics" : "Folders"}>
          {figure.members.map(
            (members, index) =>
              members.length > 0 && (
                <li>
                  <button
                    onClick={(event) => {
                      choose(stage, members, event);
                      if (stage.chosen.value.length) stage.frame(stage.chosen.value);
                    }}
                  >
                    <Swatch group={groups[index]} />
                    <span class="grow truncate">{groups[index]?.label ?? "Other notes"}</span>
                    <span class="muted">{members.length.toLocaleString()}</span>
                  </button>
                </li>
              ),
          )}
        </ul>
      )}
      <button
        class="muted"
        aria-expanded={legendOpen.value}
        onClick={() => (legendOpen.value = !legendOpen.value)}
      >
        <ChevronRight size={13} class="chevron" aria-hidden />
        <span class="truncate">{facts.filter(Boolean).join(" · ")}</span>
      </button>
    </div>
  );
}

function Selection({ stage, vault }: { stage: Stage; vault: string }) {
  const nodes = stage.chosen.value;
  const only = nodes.length === 1 ? nodes[0] : undefined;
  if (!nodes.length) return null;
  return (
    <div class="graph-selection graph-float" role="group" aria-label="Selected notes">
      <strong class="truncate">{only?.title ?? count(nodes.length, "note")}</strong>
      {only && (
        <IconButton
          icon={FileText}
          label="Open the note"
          onClick={() => showNote({ vault, path: only.path }, { focus: true })}
        />
      )}
      {only && (
        <IconButton
          icon={Waypoints}
          label="Show the graph around it"
          onClick={() => showGraph(vault, only.path)}
        />
      )}
      <Button kind="primary" icon={MessageSquare} onClick={() => askAbout(vault, nodes)}>
        {only ? "Ask about it" : "Ask about these notes"}
      </Button>
      <IconButton icon={X} label="Clear the selection" onClick={() => stage.select([])} />
    </div>
  );
}

type BoardProps = {
  name: string;
  stage: Stage;
  source: Source;
  /** What to say if the scene has no notes. */
  empty: string;
  dropped?: (nodes: Node[]) => unknown;
  /** The view's own controls. */
  children: ComponentChildren;
};

export function Board({ name, stage, source, empty, dropped, children }: BoardProps) {
  const { vault } = source;
  const { error, loading } = useScene(stage, source);
  const waits = useLasting(loading, 300);
  const [boxing, setBoxing] = useState(false);
  const pane = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (noteWantsFocus.value) pane.current?.querySelector("canvas")?.focus();
    noteWantsFocus.value = false;
  }, [noteWantsFocus.value]);
  const figure = stage.figure.value;
  const open = ({ path }: Node) => showNote({ vault, path }, { focus: true });
  function onKeyDown(event: KeyboardEvent) {
    if (!(event.target instanceof HTMLCanvasElement) || event.defaultPrevented) return;
    if (event.key === "/") pane.current?.querySelector("input")?.focus();
    else if (event.key === "a" && stage.chosen.value.length) askAbout(vault, stage.chosen.value);
    else return;
    event.preventDefault();
  }
  return (
    <div
      ref={pane}
      class="note-pane graph-pane"
      role="tabpanel"
      aria-label={name}
      aria-busy={loading}
      onKeyDown={onKeyDown}
    >
      <div class="graph-bar">
        <Finder stage={stage} vault={vault} />
        {children}
      </div>
      <div class="graph-body">
        <Surface
          stage={stage}
          label={`${name} of the notes`}
          actions={{ open, dropped, boxing: () => boxing }}
          ask={(nodes) => askAbout(vault, nodes)}
        />
        {(error || waits || figure?.nodes.length === 0) && (
          <div class="graph-message graph-float" role="status">
            {error ? <Failure error={error} /> : waits ? "Arranging the notes…" : empty}
          </div>
        )}
        <Selection stage={stage} vault={vault} />
        {figure && figure.nodes.length > 0 && (
          <Legend stage={stage} figure={figure} topics={Boolean(source.query.topics)} />
        )}
        <div class="graph-tools graph-float" role="group" aria-label="View">
          <IconButton
            icon={SquareDashedMousePointer}
            label="Select with a box"
            shortcut="Shift+drag"
            aria-pressed={boxing}
            onClick={() => setBoxing(!boxing)}
          />
          <IconButton
            icon={Minus}
            label="Zoom out"
            shortcut="-"
            onClick={() => stage.zoom(1 / 1.4)}
          />
          <IconButton icon={Plus} label="Zoom in" shortcut="+" onClick={() => stage.zoom(1.4)} />
          <IconButton icon={Maximize} label="Show all" shortcut="0" onClick={() => stage.frame()} />
        </div>
      </div>
    </div>
  );
}

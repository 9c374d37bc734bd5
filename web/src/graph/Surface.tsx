// A stage's canvas, with the names and dates that lie over it.
import { MessageSquare } from "lucide-preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { count } from "../ui/format";
import { colourOf } from "./colours";
import { boxAround, type Box, type Figure, type Node } from "./figure";
import { adds, onKey, pointerHandlers, type Actions } from "./gestures";
import { onScreen, overlap } from "./paint";
import { project } from "./project";
import type { Stage } from "./stage";
import type { Group, Point } from "./types";

type Ask = (nodes: Node[]) => unknown;
type Over = { stage: Stage; figure: Figure; ask: Ask };

const placed = ({ x, y }: Point) => ({
  transform: `translate(${Math.round(x)}px, ${Math.round(y)}px)`,
});
export const Swatch = ({ group }: { group?: Group }) => (
  <span class="graph-swatch" style={{ background: colourOf(group) }} />
);

export function choose(stage: Stage, nodes: Node[], event: MouseEvent) {
  const isAll =
    nodes.length === stage.selected.value.size &&
    nodes.every(({ path }) => stage.selected.value.has(path));
  stage.select(nodes, adds(event) || isAll ? "toggle" : "only");
}

type TopicProps = Over & { group?: number; at: Point; short?: string };

function TopicName({ stage, figure, ask, group, at, short }: TopicProps) {
  const topic = figure.scene.groups[group ?? -1];
  const lanes = figure.scene.lanes.length;
  const nodes = () =>
    topic ? (figure.members[group ?? -1] ?? []) : figure.members.slice(lanes - 1).flat();
  const label = topic?.label ?? "Other notes";
  return (
    <div class={`graph-topic ${short ? "short" : ""}`} style={placed(at)}>
      <button
        tabIndex={-1}
        class="truncate"
        aria-label={`Select ${label}`}
        data-tip={short && label}
        onClick={(event) => choose(stage, nodes(), event)}
        onDblClick={() => stage.frame(nodes())}
      >
        {!short && <Swatch group={topic} />}
        {short ?? label}
      </button>
      <button
        tabIndex={-1}
        class="graph-topic-ask"
        aria-label={`Ask about ${label}`}
        data-tip="Ask about this topic"
        onClick={() => ask(nodes())}
      >
        <MessageSquare size={12} aria-hidden />
      </button>
    </div>
  );
}

function IslandNames(over: Over) {
  const { stage, figure } = over;
  const camera = stage.camera.value;
  const { width, height } = stage.size.value;
  const shores = useMemo(
    () => figure.shores.map((shore) => boxAround(shore)),
    [figure, stage.moves.value],
  );
  const taken: Box[] = [];
  return shores.map(({ left, right, top, bottom }, group) => {
    const from = onScreen(camera, { x: left, y: top - 30 });
    const to = onScreen(camera, { x: right, y: bottom });
    if (to.x < 0 || from.x > width || to.y < 40 || from.y > height) return null;
    const label = figure.scene.groups[group]?.label ?? "";
    // Far out there is room for one word, and farther still only on the island itself.
    const short = camera.scale < 0.5 ? label.split(", ")[0] : undefined;
    const reach = Math.min(short ? short.length * 3.2 + 6 : label.length * 3.1 + 18, 100);
    const x = Math.min(Math.max((from.x + to.x) / 2, reach + 4), width - reach - 4);
    const y = Math.max(camera.scale < 0.3 ? (from.y + to.y) / 2 : from.y - 4, 18);
    const box = boxAround([{ x, y }], { x: reach, y: 12 });
    const isSpeck = camera.scale < 0.3 && group > 5 && to.x - from.x < reach * 1.3;
    if (isSpeck || taken.length >= 40 || taken.some((other) => overlap(box, other))) return null;
    taken.push(box);
    return <TopicName key={group} {...over} group={group} at={{ x, y }} short={short} />;
  });
}

function TimelineHeads(over: Over) {
  const { stage, figure } = over;
  const { x, y, scale } = stage.camera.value;
  const { width, height } = stage.size.value;
  let free = -Infinity;
  return (
    <>
      {figure.scene.lanes.map((lane) => {
        const top = y + lane.y * scale;
        const bottom = top + lane.height * scale;
        const at = { x: 8, y: Math.max(top + 2 * scale, Math.min(36, bottom - 26)) };
        if (bottom < 50 || top > height || at.y < free) return null;
        free = at.y + 24;
        return <TopicName key={lane.y} {...over} group={lane.group} at={at} />;
      })}
      <div class="timeline-dates" role="group" aria-label="Periods">
        {figure.scene.periods.map(({ label, first, notes, ...column }) => {
          const left = Math.max(x + column.x * scale, 0);
          const room = Math.min(x + (column.x + column.width) * scale, width) - left;
          if (room <= 0) return null;
          const nodes = () => figure.nodes.slice(first, first + notes);
          return (
            <button
              key={label}
              style={{ ...placed({ x: left, y: 0 }), width: `${room}px` }}
              aria-label={`Select ${label}, ${count(notes, "note")}`}
              data-tip={`${label}: ${count(notes, "note")}`}
              onClick={(event) => choose(stage, nodes(), event)}
              onDblClick={() => stage.frame(nodes())}
            >
              {room > 36 && <span class="truncate">{label}</span>}
              {room > 140 && <span class="muted">{notes.toLocaleString()}</span>}
            </button>
          );
        })}
      </div>
    </>
  );
}

/** Says which note the pointer or the keyboard is on. */
function Card({ stage, figure }: Omit<Over, "ask">) {
  const node = stage.pointed.value ?? stage.focused.value;
  if (!node) return null;
  const camera = stage.camera.value;
  const { x, y } = onScreen(camera, node);
  const { width, height } = stage.size.value;
  const above = y > height - 110;
  const gap =
    10 + (figure.style === "timeline" ? 12 * camera.scale : figure.radius(node, camera.scale));
  const side = Math.min(Math.max(x / width, 0), 1);
  const fact =
    node.date ?? (node.edited ? `Edited ${node.edited}` : count(node.near.length, "neighbour"));
  const style = {
    ...placed({ x, y: above ? y - gap : y + gap }),
    translate: `${-100 * side}% ${above ? -100 : 0}%`,
  };
  return (
    <div class="graph-card" style={style} aria-hidden>
      <strong>{node.title}</strong>
      <span class="truncate muted">
        {[fact, figure.groupOf(node)?.label].filter(Boolean).join(" · ")}
      </span>
    </div>
  );
}

function Spoken({ stage }: { stage: Stage }) {
  const node = stage.focused.value;
  const state = node && stage.selected.value.has(node.path) && "selected";
  return (
    <span class="visually-hidden" role="status">
      {[node?.title, node?.date, state].filter(Boolean).join(", ")}
    </span>
  );
}

type SurfaceProps = { stage: Stage; label: string; actions: Actions; ask?: Ask };

export function Surface({ stage, label, actions, ask }: SurfaceProps) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => (canvas.current ? project(stage, canvas.current) : undefined), [stage]);
  // A gesture outlasts many renders, and must see the newest actions.
  const latest = Object.assign(useRef({ ...actions }).current, actions);
  const handlers = useMemo(() => pointerHandlers(stage, latest), [stage]);
  const figure = stage.figure.value;
  const keyboard = {
    role: "application" as const,
    tabIndex: 0,
    "aria-description": "Arrow keys go from note to note, Space selects and Enter opens.",
    onKeyDown: (event: KeyboardEvent) => onKey(stage, latest, event) && event.preventDefault(),
    onBlur: () => (stage.focused.value = undefined),
  };
  return (
    <div
      class="graph-surface"
      data-style={figure?.style}
      data-pointing={Boolean(stage.pointed.value)}
    >
      <canvas
        ref={canvas}
        aria-label={label}
        {...handlers}
        {...(actions.small ? { role: "img" } : keyboard)}
      />
      {ask && figure?.style === "islands" && (
        <IslandNames stage={stage} figure={figure} ask={ask} />
      )}
      {ask && figure?.style === "timeline" && (
        <TimelineHeads stage={stage} figure={figure} ask={ask} />
      )}
      {figure && <Card stage={stage} figure={figure} />}
      {!actions.small && <Spoken stage={stage} />}
    </div>
  );
}

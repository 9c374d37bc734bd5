// What the mouse, fingers and keys do on a stage.
import { boxAround, distance, isIn, type Node } from "./figure";
import type { Stage } from "./stage";
import type { Point } from "./types";

export type Actions = {
  open: (node: Node) => unknown;
  dropped?: (nodes: Node[]) => unknown;
  /** Whether dragging draws a box even without Shift. */
  boxing?: () => boolean;
  /** In a side pane: a click opens, and the wheel is left to scroll. */
  small?: boolean;
};

const CLICK_PIXELS = 5;
// Farther out, notes lie so close that there would be nowhere to take hold of the background.
const LEAST_DRAG_SCALE = 0.22;
const WAYS: Record<string, Point | undefined> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

export const adds = (event: MouseEvent) => event.shiftKey || event.ctrlKey || event.metaKey;
const times = ({ x, y }: Point, factor: number) => ({ x: x * factor, y: y * factor });
const minus = (a: Point, b: Point) => ({ x: a.x - b.x, y: a.y - b.y });

/** A selected note takes the rest of the selection along. */
const carriedWith = (stage: Stage, node: Node) =>
  stage.selected.value.has(node.path) ? stage.chosen.value : [node];

function shift(stage: Stage, nodes: Iterable<Node>, pixels: Point) {
  const by = times(pixels, 1 / stage.camera.value.scale);
  for (const node of nodes) {
    // In a timeline a note stays at its date.
    if (stage.figure.value?.style !== "timeline") node.x += by.x;
    node.y += by.y;
  }
}

export function pointerHandlers(stage: Stage, actions: Actions) {
  const pointers = new Map<number, Point>();
  let press: { at: Point; node?: Node; does: "pan" | "drag" | "box"; moved: boolean } | undefined;

  const placeOf = (event: MouseEvent) => ({ x: event.offsetX, y: event.offsetY });
  const nodeAt = (at: Point, slack = 4) =>
    stage.figure.value?.nodeAt(stage.inScene(at), stage.camera.value.scale, slack);

  function putDown() {
    const nodes = [...stage.lifted.value];
    stage.box.value = undefined;
    if (!nodes.length) return;
    stage.lifted.value = new Set();
    stage.moved();
    actions.dropped?.(nodes);
  }

  function onPointerDown(event: PointerEvent) {
    if (event.button > 1) return;
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
    const at = placeOf(event);
    pointers.set(event.pointerId, at);
    stage.focused.value = undefined;
    if (pointers.size > 1) {
      putDown();
      press = { at, does: "pan", moved: true };
      return;
    }
    const isFinger = event.pointerType === "touch";
    const node = event.button ? undefined : nodeAt(at, isFinger ? 14 : 4);
    // A timeline is mostly bars, so a finger scrolls it unless it is on a selected one.
    const scrolls = isFinger && stage.figure.value?.style === "timeline";
    const drags =
      node &&
      (stage.selected.value.has(node.path) ||
        (!scrolls && stage.camera.value.scale > LEAST_DRAG_SCALE));
    const boxes = !actions.small && !event.button && (event.shiftKey || actions.boxing?.());
    press = { at, node, does: boxes ? "box" : drags ? "drag" : "pan", moved: false };
  }

  function onPointerMove(event: PointerEvent) {
    const at = placeOf(event);
    const before = pointers.get(event.pointerId);
    if (!before || !press) return void (stage.pointed.value = nodeAt(at));
    if (!press.moved && distance(at, press.at) < CLICK_PIXELS) return;
    press.moved = true;
    stage.pointed.value = undefined;
    pointers.set(event.pointerId, at);
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (other) {
      stage.zoom(distance(at, other) / (distance(before, other) || 1), {
        x: (before.x + other.x) / 2,
        y: (before.y + other.y) / 2,
      });
      stage.pan(times(minus(at, before), 0.5));
    } else if (press.does === "box") {
      stage.box.value = boxAround([press.at, at]);
    } else if (press.does === "drag" && press.node) {
      if (!stage.lifted.value.size) stage.lifted.value = new Set(carriedWith(stage, press.node));
      shift(stage, stage.lifted.value, minus(at, before));
      stage.drags.value++;
    } else {
      stage.pan(minus(at, before));
    }
  }

  function onPointerUp(event: PointerEvent) {
    if (!pointers.delete(event.pointerId) || pointers.size || !press) return;
    const { at, node, does, moved } = press;
    press = undefined;
    putDown();
    if (event.type === "pointercancel") return;
    if (moved && does === "box") {
      const box = boxAround([at, placeOf(event)].map((point) => stage.inScene(point)));
      stage.select(stage.figure.value?.nodes.filter((one) => isIn(box, one)) ?? [], "also");
    } else if (!moved && actions.small) {
      if (node) actions.open(node);
    } else if (!moved) {
      const toggles = adds(event) || does === "box" || (node && event.pointerType === "touch");
      stage.select(node ? [node] : [], toggles ? "toggle" : "only");
    }
  }

  function onWheel(event: WheelEvent) {
    const zooms = event.ctrlKey || event.metaKey;
    if (actions.small && !zooms) return;
    event.preventDefault();
    stage.pointed.value = undefined;
    const by = times({ x: event.deltaX, y: event.deltaY }, event.deltaMode ? -20 : -1);
    if (zooms || (stage.figure.value?.style !== "timeline" && !by.x && !event.shiftKey)) {
      // A pinch on a touchpad comes as small steps with Ctrl.
      const steps = Math.max(-0.3, Math.min(by.y * (zooms ? 0.01 : 0.002), 0.3));
      stage.zoom(Math.exp(steps), placeOf(event));
    } else {
      stage.pan(event.shiftKey && !by.x ? { x: by.y, y: 0 } : by);
    }
  }

  return {
    onPointerDown,
    onPointerMove,
    onPointerUp,
    onPointerCancel: onPointerUp,
    onPointerLeave: () => (stage.pointed.value = undefined),
    onWheel,
    onDblClick(event: MouseEvent) {
      const node = nodeAt(placeOf(event));
      if (actions.small || adds(event)) return;
      if (node) actions.open(node);
      else stage.zoom(2, placeOf(event));
    },
  };
}

function onArrow(stage: Stage, actions: Actions, event: KeyboardEvent, way: Point) {
  const figure = stage.figure.value;
  const node = stage.focused.value;
  if (event.shiftKey) return stage.pan(times(way, -80));
  if (node && (event.ctrlKey || event.metaKey)) {
    const nodes = carriedWith(stage, node);
    shift(stage, nodes, times(way, 16));
    stage.moved();
    return void actions.dropped?.(nodes);
  }
  const first = () =>
    stage.chosen.value[0] ??
    figure?.nodes.reduce((a, b) => (distance(a, middle) <= distance(b, middle) ? a : b));
  const middle = stage.inScene(stage.middle);
  stage.focus(node ? (figure?.nodeBeyond(node, way) ?? node) : first(), 0.6);
}

/** Returns whether the key meant something. */
export function onKey(stage: Stage, actions: Actions, event: KeyboardEvent): boolean {
  const figure = stage.figure.value;
  if (!figure?.nodes.length || event.altKey) return false;
  const node = stage.focused.value;
  const way = WAYS[event.key];
  const keys: Record<string, (() => unknown) | undefined> = {
    "+": () => stage.zoom(1.4),
    "=": () => stage.zoom(1.4),
    "-": () => stage.zoom(1 / 1.4),
    "0": () => stage.frame(),
    " ": node && (() => stage.select([node], "toggle")),
    Enter: node && (() => actions.open(node)),
    n: node && (() => stage.select([node, ...node.near], "also")),
    g: node && (() => stage.select(figure.members.at(node.group ?? -1) ?? [], "toggle")),
    Escape: () => stage.select([]),
    "Mod+a": () => stage.select(figure.nodes),
  };
  const run = way
    ? () => onArrow(stage, actions, event, way)
    : keys[`${event.ctrlKey || event.metaKey ? "Mod+" : ""}${event.key}`];
  run?.();
  return run !== undefined;
}

// What is in view, selected and pointed at.
import { batch, computed, signal } from "@preact/signals";
import { isIn, type Box, type Figure, type Node } from "./figure";
import { onScreen, type Camera } from "./paint";
import type { Point } from "./types";

const GLIDE_MS = 320;
const MOST_GLIDING = 600;
const LARGEST_SCALE = 4;

const between = (from: number, to: number, part: number) => from + (to - from) * part;

export class Stage {
  readonly figure = signal<Figure>();
  readonly size = signal({ width: 0, height: 0 });
  readonly camera = signal<Camera>({ x: 0, y: 0, scale: 1 });
  readonly selected = signal<ReadonlySet<string>>(new Set());
  readonly matches = signal<ReadonlySet<string> | null>(null);
  readonly lifted = signal<ReadonlySet<Node>>(new Set());
  readonly pointed = signal<Node>();
  /** Where the keyboard is. */
  readonly focused = signal<Node>();
  /** The box that is being drawn, on the screen. */
  readonly box = signal<Box>();
  /** Rises when notes have moved. */
  readonly moves = signal(0);
  /** Rises while lifted notes move, which leaves the picture under them as it is. */
  readonly drags = signal(0);
  /** Pixels along the edges that controls lie over. */
  inset = { top: 12, bottom: 12 };

  readonly chosen = computed(() =>
    [...this.selected.value].flatMap((path) => this.figure.value?.byPath.get(path) ?? []),
  );
  readonly lit = computed(() => {
    const [first, second] = this.chosen.value;
    if (this.matches.value || !first) return this.matches.value;
    if (second) return this.selected.value;
    const linked = this.figure.value?.style !== "timeline";
    return linked ? new Set([first, ...first.near].map(({ path }) => path)) : null;
  });

  private subject?: string;
  /** Until the user moves the view, it follows the size of the pane. */
  private isHome = true;
  private gliding = 0;
  /** Finishes at once what moves along with a glide. */
  private arrive?: () => void;

  /** With the same subject as before, the view stays as it is. */
  show(figure: Figure, subject: string) {
    const before = this.figure.peek();
    const isNew = subject !== this.subject;
    this.subject = subject;
    batch(() => {
      this.figure.value = figure;
      this.focused.value = figure.byPath.get(this.focused.value?.path ?? "");
      this.pointed.value = undefined;
      this.lifted.value = new Set();
      if (!isNew && !this.isHome) return;
      const home = this.home();
      this.isHome = true;
      if (!isNew || !before || figure.nodes.length > MOST_GLIDING) return this.jump(home);
      const trips = figure.nodes.map((node) => ({
        node,
        from: before.byPath.get(node.path) ?? { ...node },
        to: { ...node },
      }));
      this.glide(home, (part) => {
        for (const { node, from, to } of trips) {
          node.x = between(from.x, to.x, part);
          node.y = between(from.y, to.y, part);
        }
        this.moved();
      });
    });
  }

  moved() {
    this.figure.peek()?.moved();
    this.moves.value++;
  }

  select(nodes: Node[], how: "only" | "also" | "toggle" = "only") {
    const paths = new Set(how === "only" ? [] : this.selected.value);
    const drops = how === "toggle" && nodes.every(({ path }) => paths.has(path));
    for (const { path } of nodes) paths[drops ? "delete" : "add"](path);
    this.selected.value = paths;
  }

  inScene(point: Point): Point {
    const { x, y, scale } = this.camera.value;
    return { x: (point.x - x) / scale, y: (point.y - y) / scale };
  }

  get middle(): Point {
    return { x: this.size.value.width / 2, y: this.size.value.height / 2 };
  }

  pan(by: Point) {
    const { x, y, scale } = this.camera.value;
    this.isHome = false;
    this.jump({ x: x + by.x, y: y + by.y, scale });
  }

  zoom(factor: number, about = this.middle) {
    const least = Math.min(this.framing(this.figure.value?.nodes ?? []).scale / 2, 0.3);
    const scale = Math.min(Math.max(this.camera.value.scale * factor, least), LARGEST_SCALE);
    const held = this.inScene(about);
    this.isHome = false;
    this.jump({ x: about.x - held.x * scale, y: about.y - held.y * scale, scale });
  }

  /** Brings these into view; by default, all. */
  frame(nodes = this.figure.value?.nodes ?? []) {
    this.isHome = false;
    this.glide(this.framing(nodes));
  }

  /** Puts the keyboard on a note, and goes to it unless it can be made out already. */
  focus(node: Node | undefined, leastScale = 0) {
    this.focused.value = node;
    const { width, height } = this.size.value;
    const clear = { left: 60, top: 70, right: width - 60, bottom: height - 80 };
    const scale = Math.max(this.camera.value.scale, leastScale);
    if (
      !node ||
      (scale === this.camera.value.scale && isIn(clear, onScreen(this.camera.value, node)))
    )
      return;
    this.isHome = false;
    this.glide({ x: width / 2 - node.x * scale, y: height / 2 - node.y * scale, scale });
  }

  framing(nodes: Node[], leastScale = 0): Camera {
    const { width, height } = this.size.peek();
    const figure = this.figure.peek();
    if (!figure || !width) return this.camera.peek();
    const { left, top, right, bottom } = figure.boxOf(nodes);
    const room = { x: width - 24, y: Math.max(height - this.inset.top - this.inset.bottom, 40) };
    const isTimeline = figure.style === "timeline";
    const fitting = Math.min(
      room.x / (right - left),
      room.y / (bottom - top),
      isTimeline ? 1 : figure.style === "sketch" ? 0.5 : 1.7,
    );
    const scale = Math.max(fitting, leastScale);
    const spare = { x: room.x - (right - left) * scale, y: room.y - (bottom - top) * scale };
    // A timeline hangs from its dates, and one that is too long shows its latest end.
    return {
      x: 12 + Math.min(spare.x / 2, spare.x) - left * scale,
      y: this.inset.top + (isTimeline ? 0 : spare.y / 2) - top * scale,
      scale,
    };
  }

  private home() {
    const { nodes = [], style } = this.figure.peek() ?? {};
    if (style !== "timeline" || nodes.length > 2000) return this.framing(nodes);
    // After a copy all undated notes lie at today, and would hide those that have a date.
    const latest = nodes.findLast(({ date }) => date);
    const all = this.framing(nodes, 0.85);
    const earliest = 12 - (this.figure.peek()?.boxOf(nodes).left ?? 0) * all.scale;
    const atLatest = latest ? this.size.peek().width * 0.66 - latest.x * all.scale : all.x;
    return { ...all, x: Math.max(all.x, Math.min(atLatest, earliest)) };
  }

  private jump(camera: Camera) {
    cancelAnimationFrame(this.gliding);
    this.arrive?.();
    this.arrive = undefined;
    this.camera.value = camera;
  }

  private glide(to: Camera, alongside?: (part: number) => void) {
    const from = this.camera.peek();
    this.jump(from);
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return this.jump(to);
    this.arrive = alongside && (() => alongside(1));
    alongside?.(0);
    const began = performance.now();
    const step = () => {
      const part = 1 - Math.max(0, 1 - (performance.now() - began) / GLIDE_MS) ** 3;
      if (part === 1) return this.jump(to);
      alongside?.(part);
      this.camera.value = {
        x: between(from.x, to.x, part),
        y: between(from.y, to.y, part),
        scale: between(from.scale, to.scale, part),
      };
      this.gliding = requestAnimationFrame(step);
    };
    this.gliding = requestAnimationFrame(step);
  }

  resize(width: number, height: number) {
    this.size.value = { width, height };
    if (this.isHome) this.jump(this.home());
  }
}

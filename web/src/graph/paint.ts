// Draws a figure. The picture is costly and is kept; the marks on it are drawn in each frame.
import { colourOf, type Theme } from "./colours";
import { BAR, boxAround, isIn, type Box, type Edge, type Figure, type Node } from "./figure";
import type { Point } from "./types";

/** A point of the scene is at `point * scale + (x, y)` on the screen. */
export type Camera = Point & { scale: number };
export type Sight = {
  figure: Figure;
  camera: Camera;
  width: number;
  height: number;
  theme: Theme;
  selected: ReadonlySet<string>;
  /** If set, all other notes are faint. */
  lit: ReadonlySet<string> | null;
  /** Being dragged, and so among the marks instead of in the picture. */
  lifted: ReadonlySet<Node>;
};
export type Marks = { pointed?: Node; focused?: Node; box?: Box };

const MOST_EDGES = 4000;
// Drawing a line costs by its length.
const MOST_EDGE_PIXELS = 160_000;
const MOST_LABELS = 110;
const FAINT = 0.16;
const SHORE = 30;

export const onScreen = ({ x, y, scale }: Camera, point: Point) => ({
  x: point.x * scale + x,
  y: point.y * scale + y,
});

export class Painter {
  private readonly view: Box;
  private readonly scale: number;

  constructor(
    private readonly pen: CanvasRenderingContext2D,
    private readonly sight: Sight,
  ) {
    const { x, y, scale } = sight.camera;
    const margin = 30 + BAR.x * scale;
    this.scale = scale;
    this.view = {
      left: (-x - margin) / scale,
      top: (-y - 30) / scale,
      right: (sight.width - x + margin) / scale,
      bottom: (sight.height - y + 30) / scale,
    };
    pen.lineJoin = "round";
    pen.textBaseline = "middle";
  }

  /** Returns about how much work it was, in shapes. */
  picture(withLabels: boolean): number {
    const { figure, lit, lifted, theme, selected } = this.sight;
    this.pen.fillStyle = theme.paper;
    this.pen.fillRect(0, 0, this.sight.width, this.sight.height);
    this.columns();
    this.islands();
    const shown = figure.ranked.filter((node) => isIn(this.view, node) && !lifted.has(node));
    const bright = lit ? shown.filter(({ path }) => lit.has(path)) : shown;
    const still = (edges: Edge[]) =>
      lifted.size ? edges.filter(({ from, to }) => !lifted.has(from) && !lifted.has(to)) : edges;
    const strength = (shown.length > 1500 ? 0.15 : 0.26) / (lit ? 3 : 1);
    let work = shown.length + (figure.nodes.length + figure.scene.links.length) / 100;
    work += this.edges(still(figure.edges), theme.muted, strength);
    work += this.edges(still(figure.bridges), theme.muted, strength / 2);
    this.edges(still(figure.likenesses), theme.muted, lit ? 0.2 : 0.55, [3, 4]);
    const [only] = selected.size === 1 ? [...selected].map((one) => figure.byPath.get(one)) : [];
    if (only && !lifted.has(only)) work += this.spokes(only);
    if (lit) this.nodes(shown, FAINT);
    this.nodes(bright, 1);
    const chosen = shown.filter(({ path }) => selected.has(path));
    if (chosen.length < 400) this.rings(chosen, theme.accent, 2.5);
    if (!withLabels || figure.style === "sketch") return work;
    if (figure.style === "timeline") return work + 3 * this.titles(shown);
    // Far out, a few landmarks are enough; and islands have their own names.
    const landmarks = lit ? 24 : figure.style === "islands" ? 0 : 14;
    const most = this.scale < (figure.style === "islands" ? 0.5 : 0.3) ? landmarks : MOST_LABELS;
    const labelled = this.labels(
      [...chosen.slice(0, 1), ...bright].slice(0, 400),
      most,
      bright.length < 400 ? bright : [],
    );
    return work + 3 * labelled;
  }

  marks({ pointed, focused, box }: Marks) {
    const { pen } = this;
    const { figure, lifted, theme } = this.sight;
    const raised = new Set([...lifted, pointed, focused].filter((node) => node !== undefined));
    if (raised.size < 40) raised.forEach((node) => this.spokes(node));
    this.nodes([...raised], 1);
    if (pointed) this.rings([pointed], theme.accent, 2.5);
    if (focused) this.rings([focused], theme.text, 5);
    if (figure.style === "timeline") this.titles([...raised]);
    else this.labels([...lifted].slice(0, 40), 40, []);
    if (!box) return;
    const sides = [box.left, box.top, box.right - box.left, box.bottom - box.top] as const;
    pen.fillStyle = theme.marquee;
    pen.strokeStyle = theme.accent;
    pen.lineWidth = 1;
    pen.fillRect(...sides);
    pen.strokeRect(...sides);
  }

  private at(point: Point) {
    return onScreen(this.sight.camera, point);
  }

  private columns() {
    const { pen, scale } = this;
    const { figure, camera, theme, width, height } = this.sight;
    for (const lane of figure.scene.lanes) {
      pen.fillStyle = colourOf(figure.scene.groups[lane.group ?? -1], "wash");
      pen.fillRect(0, camera.y + lane.y * scale, width, (lane.height - 4) * scale);
    }
    let before = NaN;
    for (const period of figure.scene.periods) {
      const [left, right] = [period.x, period.x + period.width].map((x) => camera.x + x * scale);
      if (left === undefined || right === undefined) continue;
      pen.fillStyle = theme.band;
      if (left - before > 1) pen.fillRect(before, 0, left - before, height);
      pen.fillStyle = theme.rule;
      for (const x of period.width * scale > 8 ? [left, right] : []) {
        pen.fillRect(Math.round(x), 0, 1, height);
      }
      before = right;
    }
  }

  private islands() {
    const { pen } = this;
    const { figure } = this.sight;
    pen.lineWidth = 2 * Math.max(SHORE * this.scale, 3);
    pen.lineCap = "round";
    figure.shores.forEach((shore, group) => {
      pen.fillStyle = pen.strokeStyle = colourOf(figure.scene.groups[group], "wash");
      pen.beginPath();
      for (const { x, y } of shore.map((point) => this.at(point))) pen.lineTo(x, y);
      pen.fill();
      pen.stroke();
    });
    pen.lineCap = "butt";
  }

  private edges(edges: Edge[], colour: string, alpha: number, dashes: number[] = []) {
    const { pen, scale, view } = this;
    const { x, y } = this.sight.camera;
    pen.strokeStyle = colour;
    pen.globalAlpha = alpha;
    // No wider than a device's pixel, a line is drawn many times as fast.
    pen.lineWidth = edges.length > 400 ? 1 / pen.getTransform().a : 1;
    pen.setLineDash(dashes);
    let drawn = 0;
    let pixels = 0;
    for (const { from, to } of edges) {
      const length = (Math.abs(from.x - to.x) + Math.abs(from.y - to.y)) * scale;
      if (length < 9 || (!isIn(view, from) && !isIn(view, to))) continue;
      pen.beginPath();
      pen.moveTo(from.x * scale + x, from.y * scale + y);
      pen.lineTo(to.x * scale + x, to.y * scale + y);
      pen.stroke();
      pixels += Math.min(length, 1000);
      if (++drawn > MOST_EDGES || pixels > MOST_EDGE_PIXELS) break;
    }
    pen.setLineDash([]);
    pen.globalAlpha = 1;
    return drawn / 2 + pixels / 200;
  }

  private spokes(from: Node) {
    const edges = from.near.map((to) => ({ from, to }));
    return this.edges(edges, this.sight.theme.accent, edges.length > 100 ? 0.3 : 0.75);
  }

  private outline(node: Node, margin: number) {
    const { pen, scale } = this;
    const { x, y } = this.at(node);
    pen.beginPath();
    if (this.sight.figure.style !== "timeline") {
      return pen.arc(x, y, this.sight.figure.radius(node, scale) + margin, 0, 2 * Math.PI);
    }
    const [across, down] = [BAR.x * scale + margin / 3, BAR.y * scale + margin / 3];
    pen.roundRect(x - across, y - down, 2 * across, 2 * down, 6 * scale);
  }

  private get showsTitles() {
    return this.sight.figure.style === "timeline" && this.scale >= 0.6;
  }

  private nodes(nodes: Node[], alpha: number) {
    const { pen, scale } = this;
    const { figure, theme } = this.sight;
    const areBars = figure.style === "timeline";
    pen.globalAlpha = areBars && !this.showsTitles ? 0.7 * alpha : alpha;
    for (const members of Map.groupBy(nodes, (node) => node.group).values()) {
      const group = members[0] && figure.groupOf(members[0]);
      pen.fillStyle = colourOf(group, this.showsTitles ? "soft" : "solid");
      for (const node of members) {
        if (areBars && scale < 0.25) {
          const { x, y } = this.at(node);
          pen.fillRect(x - BAR.x * scale, y - BAR.y * scale, 2 * BAR.x * scale, 2 * BAR.y * scale);
        } else if (!areBars && figure.radius(node, scale) < 1.2) {
          const { x, y } = this.at(node);
          pen.fillRect(x - 0.9, y - 0.9, 1.8, 1.8);
        } else {
          this.outline(node, 0);
          pen.fill();
        }
      }
    }
    if (!areBars && nodes.length < 400) this.rings(nodes, theme.paper, 0.5);
    pen.globalAlpha = 1;
  }

  private rings(nodes: Node[], colour: string, margin: number) {
    this.pen.strokeStyle = colour;
    this.pen.lineWidth = 1.5;
    for (const node of nodes) {
      this.outline(node, margin);
      this.pen.stroke();
    }
  }

  private titles(nodes: Node[]) {
    if (!this.showsTitles) return 0;
    const { pen, scale } = this;
    const { figure, theme, lit } = this.sight;
    const size = Math.min(12 * scale ** 0.5, 15);
    pen.font = `450 ${size.toFixed(1)}px ${theme.font}`;
    pen.textAlign = "left";
    pen.lineWidth = 1.2;
    for (const node of nodes) {
      const { x, y } = this.at(node);
      const left = x - BAR.x * scale;
      pen.globalAlpha = lit && !lit.has(node.path) ? 0.35 : 1;
      // A ring says that the note has no date of its own.
      pen.fillStyle = pen.strokeStyle = colourOf(figure.groupOf(node));
      pen.beginPath();
      pen.arc(left + 0.85 * size, y, size / 4, 0, 2 * Math.PI);
      if (node.date) pen.fill();
      else pen.stroke();
      pen.fillStyle = theme.text;
      pen.fillText(
        this.fitted(node.title, 2 * BAR.x * scale - 2 * size),
        left + 1.5 * size,
        y + 0.5,
      );
    }
    pen.globalAlpha = 1;
    return nodes.length;
  }

  private fitted(title: string, room: number) {
    const { width } = this.pen.measureText(title);
    if (width <= room) return title;
    const letters = [...title];
    const kept = letters.slice(0, Math.floor((letters.length * room) / width) - 2);
    return `${kept.join("").trimEnd()}…`;
  }

  /** Each goes below its dot, or else wherever beside it there is room. Returns their number. */
  private labels(nodes: Node[], most: number, dots: Node[]) {
    const { pen } = this;
    const { figure, theme } = this.sight;
    const taken: Box[] = [];
    const covered = dots.map((dot) => {
      const radius = figure.radius(dot, this.scale) - 1;
      return boxAround([this.at(dot)], { x: radius, y: radius });
    });
    pen.font = `450 11px ${theme.font}`;
    pen.textAlign = "center";
    pen.strokeStyle = theme.paper;
    pen.lineWidth = 3;
    let drawn = 0;
    for (const node of new Set(nodes)) {
      if (drawn >= most) break;
      const { x, y } = this.at(node);
      const text = this.fitted(node.title, 128);
      const half = { x: pen.measureText(text).width / 2 + 3, y: 7 };
      const gap = figure.radius(node, this.scale) + 2;
      const places = [
        { x, y: y + gap + half.y + 1 },
        { x, y: y - gap - half.y },
        { x: x + gap + half.x, y },
        { x: x - gap - half.x, y },
      ].filter(
        (at) => at.x > half.x && at.x < this.sight.width - half.x && isClear(at, half, taken),
      );
      // The first few matter more than the dots that they may cover.
      const place = places.find((at) => isClear(at, half, covered)) ?? (drawn < 10 && places[0]);
      if (!place) continue;
      taken.push(boxAround([place], half));
      drawn++;
      pen.globalAlpha = 0.85;
      pen.strokeText(text, place.x, place.y);
      pen.globalAlpha = 1;
      pen.fillStyle = node.size > 7 || this.scale < 0.3 ? theme.text : theme.muted;
      pen.fillText(text, place.x, place.y);
    }
    return drawn;
  }
}

function isClear(at: Point, half: Point, others: Box[]) {
  const box = boxAround([at], half);
  return !others.some((other) => overlap(box, other));
}

export const overlap = (a: Box, b: Box) =>
  a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

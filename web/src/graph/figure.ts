// A scene as shapes: how large each is, which is under the pointer, and which lies to its side.
import type { Point, Scene, SceneNote } from "./types";

/** All but a timeline draw dots. `islands` adds the ground under each group; `sketch` has no labels. */
export type Style = "plain" | "islands" | "around" | "sketch" | "timeline";
export type Box = { left: number; top: number; right: number; bottom: number };
export type Node = SceneNote & { near: Node[]; size: number };
export type Edge = { from: Node; to: Node };

/** Half the size of a note's bar in the timeline. */
export const BAR = { x: 87, y: 12 };

export const isIn = (box: Box, { x, y }: Point) =>
  x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
export const distance = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y);

export function boxAround(points: Point[], margin: Point = { x: 0, y: 0 }): Box {
  const box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const { x, y } of points.length ? points : [{ x: 0, y: 0 }]) {
    box.left = Math.min(box.left, x - margin.x);
    box.right = Math.max(box.right, x + margin.x);
    box.top = Math.min(box.top, y - margin.y);
    box.bottom = Math.max(box.bottom, y + margin.y);
  }
  return box;
}

function convexHull(points: Point[]): Point[] {
  const sorted = points.toSorted((a, b) => a.x - b.x || a.y - b.y);
  const half = (run: Point[]) => {
    const kept: Point[] = [];
    for (const c of run) {
      for (let [a, b] = kept.slice(-2); a && b; [a, b] = kept.slice(-2)) {
        if ((b.x - a.x) * (c.y - a.y) > (b.y - a.y) * (c.x - a.x)) break;
        kept.pop();
      }
      kept.push(c);
    }
    return kept;
  };
  return [...half(sorted), ...half(sorted.toReversed())];
}

export class Figure {
  readonly nodes: Node[];
  readonly byPath: Map<string, Node>;
  /** The best linked first, since labels go to those while there is room. */
  readonly ranked: Node[];
  /** The shortest first, since a crowded view draws only those. */
  readonly edges: Edge[];
  /** The same for those from one island to another, which are not among `edges`. */
  readonly bridges: Edge[];
  readonly likenesses: Edge[];
  /** For each group, and last for the notes in none. */
  readonly members: Node[][];
  shores: Point[][] = [];

  constructor(
    readonly scene: Scene,
    readonly style: Style,
  ) {
    this.nodes = scene.notes.map((note) => ({ ...note, near: [], size: 0 }));
    this.byPath = new Map(this.nodes.map((node) => [node.path, node]));
    const joined = (pairs: [number, number][]) => {
      const seen = new Set<number>();
      const edges: (Edge & { length: number })[] = [];
      for (const [a, b] of pairs) {
        const [from, to] = [this.nodes[a], this.nodes[b]];
        const pair = Math.min(a, b) * this.nodes.length + Math.max(a, b);
        if (!from || !to || seen.has(pair)) continue;
        seen.add(pair);
        from.near.push(to);
        to.near.push(from);
        edges.push({ from, to, length: distance(from, to) });
      }
      return edges.sort((a, b) => a.length - b.length);
    };
    const edges = joined(scene.links);
    const isBridge = ({ from, to }: Edge) => style === "islands" && from.group !== to.group;
    this.edges = edges.filter((edge) => !isBridge(edge));
    this.bridges = edges.filter(isBridge);
    this.likenesses = joined(scene.likenesses);
    this.members = Array.from({ length: scene.groups.length + 1 }, () => []);
    for (const node of this.nodes) {
      node.size = node === this.centre ? 13 : 4 + Math.min(10, 1.3 * Math.sqrt(node.near.length));
      this.members.at(node.group ?? -1)?.push(node);
    }
    this.ranked = this.nodes.toSorted((a, b) => b.size - a.size || b.near.length - a.near.length);
    this.moved();
  }

  get centre() {
    return this.style === "around" || this.style === "sketch" ? this.nodes[0] : undefined;
  }

  groupOf = (node: Node) => this.scene.groups[node.group ?? -1];

  /** Call after changing any node's place. */
  moved() {
    if (this.style === "islands") this.shores = this.members.slice(0, -1).map(convexHull);
  }

  /** In pixels. Dots shrink more slowly than distances, so that they stay visible. */
  radius = (node: Node, scale: number) => Math.max(1, node.size * scale ** 0.62);

  boxOf(nodes: Node[]) {
    return boxAround(nodes, this.style === "timeline" ? { x: BAR.x + 9, y: 46 } : { x: 44, y: 44 });
  }

  /** `slack` is how many pixels beside a note still count. */
  nodeAt(point: Point, scale: number, slack: number) {
    let found: Node | undefined;
    let least = slack;
    for (const node of this.nodes) {
      const [x, y] = [Math.abs(node.x - point.x), Math.abs(node.y - point.y)];
      if (y * scale > 60 + slack) continue;
      const gap =
        this.style === "timeline"
          ? Math.max(x - BAR.x, y - BAR.y) * scale + slack - 1
          : Math.hypot(x, y) * scale - this.radius(node, scale);
      if (gap < least) [found, least] = [node, gap];
    }
    return found;
  }

  /** The nearest note that way, where straying to the side counts more than distance. */
  nodeBeyond(from: Point, way: Point) {
    let found: Node | undefined;
    let least = Infinity;
    for (const node of this.nodes) {
      const [x, y] = [node.x - from.x, node.y - from.y];
      const ahead = x * way.x + y * way.y;
      const cost = ahead + 2.5 * Math.abs(x * way.y - y * way.x);
      if (ahead > 0 && cost < least) [found, least] = [node, cost];
    }
    return found;
  }
}

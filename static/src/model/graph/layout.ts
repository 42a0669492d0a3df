/** Where the nodes and edges go. Dagre places them, across or down and in as much detail as fits. */
import { Graph, layout as place } from "@dagrejs/dagre";
import { formatNumber, formatSigned } from "../format";
import type { Point, Size } from "../layout";
import { clamp, scaleOf } from "../maths";
import { type Course, courseThrough } from "./course";
import type { DrawnEdge, DrawnNode, Picture } from "./moment";
import { type Look, roomFor, type Shape, SMALL, shapeOf } from "./shapes";

export const LABEL_HEIGHT = 21;
const [MARGIN, ENOUGH, MOST_KEPT] = [8, 0.86, 40];

/** In order of preference, each with how much smaller it may be drawn and still be chosen. */
const LOOKS: [Look, number][] = [
  [{ flow: "LR", detail: "numbers" }, 1.25],
  [{ flow: "TB", detail: "numbers" }, 1.18],
  [{ flow: "LR", detail: "heat" }, 1],
  [{ flow: "TB", detail: "heat" }, 1],
  [{ flow: "TB", detail: "strip" }, 0.92],
];

export interface PlacedNode extends Point {
  node: DrawnNode;
  shape: Shape;
}

export interface PlacedEdge {
  edge: DrawnEdge;
  course: Course;
  width: number;
  label: (Point & { text: string; width: number }) | null;
  isOfArray: boolean;
}

export interface Layout extends Size {
  look: Look;
  /** The scale at which all of it fits. */
  fit: number;
  nodes: PlacedNode[];
  edges: PlacedEdge[];
}

export function layoutOf(picture: Picture, room: Size): Layout {
  const hasArrays = picture.nodes.some(({ numbers }) => numbers.some(({ shape }) => shape.length));
  let best = { score: -1, layout: {} as Layout };
  for (const [look, liking] of LOOKS.slice(0, hasArrays ? undefined : 2)) {
    const layout = laidOut(picture, look, room);
    if (layout.fit >= ENOUGH && best.score < layout.fit * liking) return layout;
    if (layout.fit * liking > best.score) best = { score: layout.fit * liking, layout };
    if (best.score >= 1) break;
  }
  return best.layout;
}

function labelOf({ upstream, local, part }: DrawnEdge, digits: number): string {
  const factor = (value: number) => formatNumber(value, Math.max(2, digits - 1));
  if (upstream !== null && local !== null) return `${factor(upstream)} × ${factor(local)}`;
  return part === null ? "" : formatSigned(part, digits);
}

function laidOut({ nodes, edges, digits }: Picture, look: Look, room: Size): Layout {
  const shapes = nodes.map((node) => shapeOf(node, look, digits));
  const arrays = new Set(
    nodes.flatMap((n) => n.numbers.filter((of) => of.shape.length).map((of) => of.node)),
  );
  const labels = edges.map((edge) => (arrays.has(edge.node) ? "" : labelOf(edge, digits)));
  const widths = labels.map((text) => text && 0.9 * roomFor(text, SMALL) + 12);
  const { size, centres, routes } = positions({
    flow: look.flow,
    nodes: nodes.map(({ id }, i) => [id, shapes[i].width, shapes[i].height]),
    edges: edges.map(({ source, target }, i) => [source, target, widths[i] || 0]),
  });
  const placed = nodes.map((node, i): PlacedNode => {
    const shape = shapes[i];
    return { node, shape, x: centres[i].x - shape.width / 2, y: centres[i].y - shape.height / 2 };
  });

  const [along, across] = look.flow === "LR" ? (["x", "y"] as const) : (["y", "x"] as const);
  const named = new Map(placed.map((one) => [one.node.id, one]));
  /** Edges that share an end lie side by side there, in the order that they arrive. */
  function port(i: number, end: "source" | "target"): Point {
    const { x, y, shape } = named.get(edges[i][end]) as PlacedNode;
    const { body } = shape;
    const heading = (j: number) => routes[j].via.at(end === "source" ? 0 : -1)?.[across] ?? 0;
    const bundle = [...edges.keys()].filter((j) => edges[j][end] === edges[i][end]);
    const order = bundle.toSorted((a, b) => heading(a) - heading(b)).indexOf(i);
    const [length, breadth] =
      look.flow === "LR" ? [body.width, body.height] : [body.height, body.width];
    const gap = Math.min(shape.isCard ? 16 : 11, (0.6 * breadth) / bundle.length);
    const point = { x: x + body.x + body.width / 2, y: y + body.y + body.height / 2 };
    point[along] += (end === "source" ? 1 : -1) * (length / 2 - 5);
    point[across] += gap * (order - (bundle.length - 1) / 2);
    return point;
  }

  const largest = scaleOf(edges.map(({ part }) => part ?? 0));
  return {
    ...size,
    look,
    fit: Math.min(room.width / size.width, room.height / size.height),
    nodes: placed,
    edges: edges.map((edge, i) => ({
      edge,
      course: courseThrough([port(i, "source"), ...routes[i].via, port(i, "target")], along),
      width: 2 + 13 * clamp(Math.abs(edge.part ?? 0) / largest, 0, 1),
      label: labels[i] ? { ...routes[i].label, text: labels[i], width: Number(widths[i]) } : null,
      isOfArray: arrays.has(edge.node),
    })),
  };
}

interface Outline {
  flow: Look["flow"];
  nodes: [id: string, width: number, height: number][];
  edges: [source: string, target: string, labelWidth: number][];
}

interface Positions {
  size: Size;
  centres: Point[];
  routes: { via: Point[]; label: Point }[];
}

/** Most keystrokes and all updates change only numbers, and so need no new layout. */
const kept = new Map<string, Positions>();

function positions(outline: Outline): Positions {
  const key = JSON.stringify(outline);
  const found = kept.get(key) ?? byDagre(outline);
  if (kept.size > MOST_KEPT) kept.clear();
  kept.set(key, found);
  return found;
}

function byDagre({ flow, nodes, edges }: Outline): Positions {
  const graph = new Graph({ multigraph: true });
  const hasLabels = edges.some(([, , width]) => width);
  const ranksep = flow === "TB" ? 20 : hasLabels ? 22 : 34;
  graph.setGraph({
    rankdir: flow,
    ranksep,
    nodesep: 14,
    edgesep: 12,
    marginx: MARGIN,
    marginy: MARGIN,
  });
  for (const [id, width, height] of nodes) graph.setNode(id, { width, height });
  for (const [i, [source, target, width]] of edges.entries())
    graph.setEdge(
      source,
      target,
      width ? { width, height: LABEL_HEIGHT, labelpos: "c" } : {},
      `${i}`,
    );
  place(graph);
  const { width = 1, height = 1 } = graph.graph();
  return {
    size: { width, height },
    centres: nodes.map(([id]) => graph.node(id) as Point),
    routes: edges.map(([source, target], i) => {
      const { points, x, y } = graph.edge(source, target, `${i}`);
      return { via: points.slice(1, -1), label: { x, y } };
    }),
  };
}

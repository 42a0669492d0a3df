/** Where the nodes go, by dagre. Inputs that every turn of a loop shares would make a tangle
 * there, so they stand in a row beside the rest. */
import { Graph, layout } from "@dagrejs/dagre";
import type { Point, Size } from "../layout";
import { sum } from "../maths";
import type { Look } from "./shapes";

export const LABEL_HEIGHT = 21;
const [MARGIN, BESIDE, MOST_KEPT] = [8, 70, 40];

export interface Outline {
  flow: Look["flow"];
  nodes: (Size & { id: string; isShared: boolean })[];
  edges: { source: string; target: string; labelWidth: number }[];
}

export interface Positions {
  size: Size;
  centres: Point[];
  /** Null for an edge from a shared input. */
  routes: ({ via: Point[]; label: Point } | null)[];
}

export const axesOf = (flow: Look["flow"]) =>
  flow === "LR"
    ? ({ along: "x", across: "y", length: "width", breadth: "height" } as const)
    : ({ along: "y", across: "x", length: "height", breadth: "width" } as const);

/** Most keystrokes and all updates change only numbers, and so need no new layout. */
const kept = new Map<string, Positions>();

export function positionsOf(outline: Outline): Positions {
  const key = JSON.stringify(outline);
  const found = kept.get(key) ?? withShared(outline, inOrder(outline, byDagre(outline)));
  if (kept.size > MOST_KEPT) kept.clear();
  kept.set(key, found);
  return found;
}

export const moved = (
  { centres, routes }: Positions,
  size: Size,
  move: (point: Point) => Point,
) => ({
  size,
  centres: centres.map(move),
  routes: routes.map((route) => route && { via: route.via.map(move), label: move(route.label) }),
});

function byDagre({ flow, nodes, edges }: Outline): Positions {
  const graph = new Graph({ multigraph: true });
  const ranksep = flow === "TB" ? 20 : edges.some(({ labelWidth }) => labelWidth) ? 22 : 30;
  graph.setGraph({
    rankdir: flow,
    ranksep,
    nodesep: 14,
    edgesep: 12,
    marginx: MARGIN,
    marginy: MARGIN,
  });
  for (const { id, width, height, isShared } of nodes)
    if (!isShared) graph.setNode(id, { width, height });
  for (const [i, { source, target, labelWidth: width }] of edges.entries())
    if (graph.hasNode(source))
      graph.setEdge(
        source,
        target,
        width ? { width, height: LABEL_HEIGHT, labelpos: "c" } : {},
        `${i}`,
      );
  layout(graph);
  const { width = 1, height = 1 } = graph.graph();
  return {
    size: { width, height },
    centres: nodes.map(({ id }) => graph.node(id) ?? { x: 0, y: 0 }),
    routes: edges.map(({ source, target }, i) => {
      const route = graph.edge(source, target, `${i}`);
      return route ? { via: route.points.slice(1, -1), label: { x: route.x, y: route.y } } : null;
    }),
  };
}

/** Mirrored, where that brings the inputs nearer to the order of the program. */
function inOrder({ flow, nodes, edges }: Outline, positions: Positions): Positions {
  const { across, breadth } = axesOf(flow);
  const inputs = positions.centres.filter(
    (_, i) => !nodes[i].isShared && !edges.some(({ target }) => target === nodes[i].id),
  );
  if (sum(inputs.slice(1).map((at, i) => Math.sign(at[across] - inputs[i][across]))) >= 0)
    return positions;
  const { size } = positions;
  return moved(positions, size, (point) => ({ ...point, [across]: size[breadth] - point[across] }));
}

function withShared({ flow, nodes }: Outline, positions: Positions): Positions {
  const [{ along, across, length, breadth }, shared] = [
    axesOf(flow),
    nodes.filter((node) => node.isShared),
  ];
  if (!shared.length) return positions;
  const lane = MARGIN + Math.max(...shared.map((node) => node[breadth]));
  const row = sum(shared.map((node) => node[length] + 2 * MARGIN));
  const size = { ...positions.size };
  [size[length], size[breadth]] = [Math.max(size[length], row), size[breadth] + lane + BESIDE];
  const result = moved(positions, size, (point) => ({
    ...point,
    [along]: (point[along] * size[length]) / positions.size[length],
    [across]: point[across] + lane + BESIDE,
  }));
  let start = (size[length] - row) / 2;
  for (const node of shared) {
    const centre = result.centres[nodes.indexOf(node)];
    [centre[along], centre[across]] = [start + MARGIN + node[length] / 2, lane - node[breadth] / 2];
    start += node[length] + 2 * MARGIN;
  }
  return result;
}

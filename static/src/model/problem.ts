/** Where a problem's numbers go: in boxes on its network or graph, where those fit the room. */
import { positionsOf } from "./graph/placing";
import { curveOf, type Point, pathOf, placeUnits, pointOn, type Size, textWidth } from "./layout";
import { clamp, range } from "./maths";
import { isOfEdge, isOfUnit, parse } from "./quantity";
import type { Blank, Problem, Schemas } from "./types";

type Item = Schemas["Given"] | Blank;

export interface Box extends Point {
  look: "unit" | "on-edge" | "alone";
  width?: number;
  title?: string;
  items: Item[];
}

/** It is drawn at its size, and then enlarged by `scale`. `loose` numbers have no place in it. */
export interface Drawing extends Size {
  scale: number;
  wires: string[];
  heads: (Point & { layer: number })[];
  boxes: Box[];
  loose: Item[];
}

const [LEAST_SCALE, MOST_SCALE] = [0.82, 1.5];
const [HEAD, LINE, BETWEEN] = [44, 33, 165];
const READING_ORDER = ["biases", "z", "a", "targets", "error", "da", "slope", "dz", "db"];
const MOST_NODES = 14;

/** Null where the numbers are better listed. */
export const drawingOf = (problem: Problem, room: Size): Drawing | null =>
  (problem.graph ? ofGraph : ofNetwork)(problem, [...problem.given, ...problem.blanks], room);

const boxWidth = ({ decimals }: Problem) => 142 + 8 * Math.max(0, decimals - 4);

function scaleFor(needed: Size, room: Size) {
  const across = room.width / needed.width;
  // With no height to keep to, it is on a phone, where fields must suit a thumb.
  if (across < (room.height > 0 ? LEAST_SCALE : 1)) return null;
  if (room.height <= 0) return Math.min(across, 1.1);
  return clamp(Math.min(across, room.height / needed.height), LEAST_SCALE, MOST_SCALE);
}

function ofNetwork(problem: Problem, all: Item[], room: Size): Drawing | null {
  const [{ sizes }, unitWidth] = [problem, boxWidth(problem)];
  if (Math.max(...sizes) > 2) return null;
  const depth = sizes.length - 1;
  const items = all.map((item) => ({ item, ...parse(item.quantity) }));
  const rank = (what: string) => (READING_ORDER.indexOf(what) + 99) % 99;
  const units = sizes.flatMap((count, l) =>
    range(count).map((k) => {
      const own = items.filter((x) => x.l === l && x.k === k && isOfUnit(x.what));
      const isLast = (what: string) => Number(rank(what) >= rank("db"));
      own.sort(
        (a, b) =>
          isLast(a.what) - isLast(b.what) || a.column - b.column || rank(a.what) - rank(b.what),
      );
      return { l, k, items: own.map(({ item }) => item) };
    }),
  );
  const edges = range(depth, 1).flatMap((l) =>
    range(sizes[l] * sizes[l - 1]).map((i) => {
      const [k, j] = [Math.floor(i / sizes[l - 1]), i % sizes[l - 1]];
      const own = items.filter((x) => isOfEdge(x.what) && x.l === l && x.k === k && x.column === j);
      const isCrossing = sizes[l] > 1 && sizes[l - 1] > 1 && k !== j;
      return { l, k, j, isCrossing, items: own.map(({ item }) => item) };
    }),
  );
  if (edges.some(({ items, isCrossing }) => items.length > (isCrossing ? 2 : 3))) return null;

  const tallest = (some: typeof units) =>
    20 + LINE * Math.max(...some.map((x) => x.items.length), 1);
  const leastPitch = Math.max(200, tallest(units.filter(({ l }) => sizes[l] > 1)));
  const leastGap = unitWidth + (edges.some(({ items }) => items.length > 1) ? BETWEEN : 62);
  const needed = {
    width: depth * leastGap + unitWidth + 16,
    height: HEAD + Math.max(2 * leastPitch, tallest(units)),
  };
  const scale = scaleFor(needed, room);
  if (!scale) return null;
  const [width, height] = [room.width / scale, Math.max(room.height / scale, needed.height)];
  const gap = Math.min(440, (width - unitWidth - 16) / depth);
  const first = { x: (width - depth * gap) / 2, y: (HEAD + height) / 2 };
  const pitch = Math.max(leastPitch, Math.min(280, (height - HEAD) / 2));
  const places = placeUnits(
    sizes,
    first,
    gap,
    () => pitch,
    () => unitWidth / 2,
  );
  const boxes = [
    ...units.map(({ l, k, items }): Box => {
      return { look: "unit", x: places.x(l), y: places.y(l, k), width: unitWidth, items };
    }),
    ...edges.map(({ l, k, j, isCrossing, items }): Box => {
      const curve = curveOf(places, l, k, j);
      const { x, y } = pointOn(curve, isCrossing ? 0.64 : 0.5);
      if (items.length < 2) return { look: "alone", x, y, items };
      return {
        look: "on-edge",
        x: Math.min(x, places.x(l) - unitWidth),
        y,
        width: unitWidth - 14,
        items,
      };
    }),
  ];
  return {
    ...{ width, height, scale, boxes },
    wires: edges.map(({ l, k, j }) => pathOf(curveOf(places, l, k, j))),
    heads: sizes.map((_, layer) => ({ layer, x: places.x(layer), y: 20 })),
    loose: all.filter((item) => !boxes.some(({ items }) => items.includes(item))),
  };
}

function ofGraph(problem: Problem, all: Item[], room: Size): Drawing | null {
  const { operations } = problem;
  if (operations.length > MOST_NODES || operations.some(({ shape }) => shape.length)) return null;
  const nodes = operations.map(({ node, label, code }) => {
    const items = all.filter(({ quantity }) => parse(quantity).l === node);
    items.sort((a, b) => b.quantity.localeCompare(a.quantity)); // its value first
    const title = code ? `${label} = ${code}` : items.length ? "" : label;
    const width = Math.max(
      boxWidth(problem) - 18 + 8 * (label.length - 1),
      textWidth(title, 15) + 24,
    );
    return {
      id: `${node}`,
      title,
      items,
      width,
      height: 14 + 40 * items.length + (title ? 24 : 0),
    };
  });
  const edges = operations.flatMap(({ node, inputs }) =>
    inputs.map((input) => ({ source: `${input}`, target: `${node}`, labelWidth: 0 })),
  );
  const drafts = (["LR", "TB"] as const).map((flow) => {
    const boxes = nodes.map(({ id, width, height }) => ({ id, width, height, isShared: false }));
    const positions = positionsOf({ flow, nodes: boxes, edges });
    return { ...positions, scale: scaleFor(positions.size, room) ?? 0 };
  });
  const { size, centres, routes, scale } = drafts[Number(drafts[1].scale > 1.15 * drafts[0].scale)];
  if (scale < 1) return null; // a graph too large to draw well reads better as lines
  const [width, height] = [room.width / scale, Math.max(room.height / scale, size.height)];
  const spread = (at: number, from: number, to: number) =>
    to / 2 + (at - from / 2) * Math.min(1.5, to / from);
  const moved = ({ x, y }: Point) => ({
    x: spread(x, size.width, width),
    y: spread(y, size.height, height),
  });
  const centreOf = (id: string) => centres[nodes.findIndex((node) => node.id === id)];
  const wires = edges.map(({ source, target }, i) => {
    const via = routes[i]?.via ?? [];
    const points = [centreOf(source), ...(via.length > 1 ? via : []), centreOf(target)].map(moved);
    return `M${points.map(({ x, y }) => `${x} ${y}`).join("L")}`;
  });
  const boxes = nodes.map((node, i): Box => ({ ...node, ...moved(centres[i]), look: "unit" }));
  return { width, height, scale, wires, heads: [], boxes, loose: [] };
}

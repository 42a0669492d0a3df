/** The picture for the room that there is: across or down, in as much detail as fits. */
import { formatNumber, formatSigned } from "../format";
import type { Point, Size } from "../layout";
import { clamp, scaleOf } from "../maths";
import { type Course, courseThrough } from "./course";
import type { DrawnEdge, DrawnNode, Picture } from "./moment";
import { axesOf, LABEL_HEIGHT, moved, type Positions, positionsOf } from "./placing";
import { canBeWritten, type Look, roomFor, type Shape, SMALL, shapeOf } from "./shapes";

const [MOST_STRETCH, MANY_USERS] = [1.7, 4];
const FEW = 8; // nodes, whose numbers are written out even if the picture must then scroll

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
  isShared: boolean;
}

export interface Layout extends Size {
  scale: number;
  nodes: PlacedNode[];
  edges: PlacedEdge[];
}

type Draft = ReturnType<typeof draftOf>;

/** Below its `least` scale the picture scrolls, and then best in one direction alone. */
export function layoutOf(picture: Picture, room: Size, [least, most]: number[]): Layout {
  const isWritable =
    picture.nodes.length <= FEW &&
    picture.nodes.every(({ numbers }) => numbers.every(canBeWritten));
  const hasCards = picture.nodes.some(
    ({ group, numbers }) => group !== null || numbers[0].shape.length,
  );
  let best = { score: -1, draft: {} as Draft };
  for (const [look, liking] of LOOKS.slice(0, hasCards && !isWritable ? undefined : 2)) {
    const draft = draftOf(picture, look, room);
    const { breadth } = axesOf(look.flow);
    const score =
      draft.fit * liking * Math.min(1, room[breadth] / (least * draft.positions.size[breadth]));
    if (score > best.score) best = { score, draft };
    if (best.draft.fit >= 1.1 * least) break;
  }
  // What room is left goes between the nodes.
  const [{ positions }, scale] = [best.draft, clamp(best.draft.fit, least, most)];
  const [x, y] = (["width", "height"] as const).map((side) =>
    clamp((0.94 * room[side]) / (scale * positions.size[side]), 1, MOST_STRETCH),
  );
  const size = { width: x * positions.size.width, height: y * positions.size.height };
  const stretched = moved(positions, size, (point) => ({ x: x * point.x, y: y * point.y }));
  return { ...size, scale, ...drawn(picture, best.draft, stretched) };
}

function labelOf({ upstream, local, part }: DrawnEdge, digits: number): string {
  const factor = (value: number) => formatNumber(value, Math.max(2, digits - 1));
  if (upstream !== null && local !== null) return `${factor(upstream)} × ${factor(local)}`;
  return part === null ? "" : formatSigned(part, digits);
}

/** An input that many nodes use, or several turns of one loop. */
function isShared({ id, operations }: DrawnNode, { nodes, edges }: Picture): boolean {
  const ids = new Set(edges.filter(({ source }) => source === id).map(({ target }) => target));
  const users = nodes.filter((node) => ids.has(node.id));
  const turns = users.filter(
    ({ group, lines }) => group !== null && `${lines}` === `${users[0].lines}`,
  );
  return (
    !operations &&
    (turns.length > 1 ||
      (users.length >= MANY_USERS && new Set(users.map(({ lines }) => lines[0])).size === 1) ||
      users.length >= 2 * MANY_USERS)
  );
}

function draftOf(picture: Picture, look: Look, room: Size) {
  const { nodes, edges, digits } = picture;
  const shapes = nodes.map((node) => shapeOf(node, look, digits));
  const arrays = new Set(
    nodes.flatMap((n) => n.numbers.filter((of) => of.shape.length).map((of) => of.node)),
  );
  const labels = edges.map((edge) => {
    const text = arrays.has(edge.node) ? "" : labelOf(edge, digits);
    return { text, width: text ? 0.9 * roomFor(text, SMALL) + 12 : 0 };
  });
  const positions = positionsOf({
    flow: look.flow,
    nodes: nodes.map((node, i) => ({
      id: node.id,
      width: shapes[i].width,
      height: shapes[i].height,
      isShared: isShared(node, picture),
    })),
    edges: edges.map(({ source, target }, i) => ({ source, target, labelWidth: labels[i].width })),
  });
  const fit = Math.min(room.width / positions.size.width, room.height / positions.size.height);
  return { look, shapes, arrays, labels, positions, fit };
}

function drawn(
  { nodes, edges }: Picture,
  { look, shapes, arrays, labels }: Draft,
  { centres, routes }: Positions,
) {
  const placed = nodes.map((node, i): PlacedNode => {
    const shape = shapes[i];
    return { node, shape, x: centres[i].x - shape.width / 2, y: centres[i].y - shape.height / 2 };
  });
  const named = new Map(placed.map((one) => [one.node.id, one]));
  const axesFor = (i: number) => axesOf(Boolean(routes[i]) === (look.flow === "LR") ? "LR" : "TB");

  /** Edges that share an end lie side by side there, in the order that they arrive. */
  function port(i: number, end: "source" | "target"): Point {
    const { along, across, length, breadth } = axesFor(i);
    const { x, y, shape } = named.get(edges[i][end]) as PlacedNode;
    const heading = (j: number) =>
      (routes[j]?.via.at(end === "source" ? 0 : -1) ??
        named.get(edges[j][end === "source" ? "target" : "source"]))?.[across] ?? 0;
    const bundle = [...edges.keys()].filter(
      (j) => edges[j][end] === edges[i][end] && !routes[j] === !routes[i],
    );
    const order = bundle.toSorted((a, b) => heading(a) - heading(b)).indexOf(i);
    const { body } = shape;
    const point = { x: x + body.x + body.width / 2, y: y + body.y + body.height / 2 };
    point[along] += (end === "source" ? 1 : -1) * (body[length] / 2 - 5);
    point[across] +=
      Math.min(14, (0.55 * body[breadth]) / bundle.length) * (order - (bundle.length - 1) / 2);
    return point;
  }

  const largest = scaleOf(edges.map(({ part }) => part ?? 0));
  const routed = (isDirect: boolean) =>
    edges.map((edge, i): PlacedEdge => {
      const route = routes[i];
      const isShort = !route || (route.via.length === 1 && (isDirect || !labels[i].text));
      const course = courseThrough(
        [port(i, "source"), ...(isShort ? [] : route.via), port(i, "target")],
        axesFor(i).along,
      );
      return {
        ...{ edge, course, isOfArray: arrays.has(edge.node), isShared: !route },
        width: 2 + 13 * clamp(Math.abs(edge.part ?? 0) / largest, 0, 1),
        label: labels[i].text
          ? { ...(isShort ? course.at(0.5) : route.label), ...labels[i] }
          : null,
      };
    });
  // A plain curve looks best, but only dagre's detours are sure to keep the labels apart.
  const direct = routed(true);
  const boxes = [
    ...direct.flatMap(({ label, isShared }) =>
      label && !isShared ? [{ ...label, height: LABEL_HEIGHT }] : [],
    ),
    ...shapes.map((shape, i) => ({ ...shape, ...centres[i] })),
  ];
  const isClear = boxes.every((a, i) =>
    boxes
      .slice(0, i)
      .every(
        (b) =>
          2 * Math.abs(a.x - b.x) > a.width + b.width ||
          2 * Math.abs(a.y - b.y) > a.height + b.height,
      ),
  );
  return { nodes: placed, edges: isClear ? direct : routed(false) };
}

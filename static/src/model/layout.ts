/** Where units and edges go, in pixels. More room gives each unit more detail. */
import { clamp, mix, smooth, sum } from "./maths";

export interface Point {
  x: number;
  y: number;
}
export interface Size {
  width: number;
  height: number;
}
export type Box = Point & Size; // around its centre
export interface Curve {
  from: Point;
  to: Point;
}

/** Where each unit stands, and how far from its centre its edges end. */
export interface Places {
  x(l: number): number;
  y(l: number, row: number): number;
  reach(l: number): number;
}

/** Layers stand `gap` apart, from `first` on. Each one's units are centred on its height. */
export const placeUnits = (
  rows: number[],
  first: Point,
  gap: number,
  pitch: (l: number) => number,
  reach: Places["reach"],
): Places => ({
  x: (l) => first.x + l * gap,
  y: (l, row) => first.y + (row - (rows[l] - 1) / 2) * pitch(l),
  reach,
});

export interface Layout extends Size, Places {
  font: number;
  /** The least between two layers. */
  gap: number;
  pitch: number;
  node: Size;
  /** How many numbers fit inside a unit, and whether two more fit above and below it. */
  lines: number;
  hasPills: boolean;
  corner: number;
  targetX: number;
  targetWidth: number;
  top: number;
  bottom: number;
}

export const HEAD = 50;
export const FOOT = 84;
const NARROWEST_GAP = 66;
const LOWEST_PITCH = 25;
const [NARROW_ROOM, ROOM_FOR_LABELS] = [560, 114];

/** `gutters` are the room for names, left of the inputs and right of the targets. Where the room is
 * narrow, the edges into layer `busy` get enough of it for their labels, and the others give way. */
export function layOut(
  shown: number[],
  whole: Size,
  hasFoot: boolean,
  digits = 3,
  gutters = [0, 0],
  busy = 0,
): Layout {
  const room = { ...whole, width: whole.width - sum(gutters) };
  const depth = shown.length - 1;
  const rows = Math.max(...shown);
  const extra = 8 * Math.max(0, digits - 3);
  const foot = hasFoot ? FOOT : 4;
  const width = Math.max(room.width, (NARROWEST_GAP + extra) * (depth + 1) + 24);
  const height = Math.max(room.height, HEAD + foot + LOWEST_PITCH * rows);
  const pitch = Math.min(250, (height - HEAD - foot) / rows);
  const column = width / (depth + 1.2);

  const font = clamp(
    Math.floor(Math.min(column / 9.5, pitch / 3.1)),
    11,
    pitch > 170 && column > 220 ? 16 : 14,
  );
  const hasPills = pitch >= 7.4 * font && column >= 100;
  const nodeWidth = Math.min(6.4 * font + extra, Math.max(0.5 * column, 4.7 * font + extra));
  const nodeHeight = Math.min(6.4 * font, nodeWidth, hasPills ? pitch - 4.3 * font : pitch - 5);
  const isRound = nodeHeight > 0.85 * nodeWidth;
  const lines = clamp(Math.floor((nodeHeight - (isRound ? 22 : 5)) / (1.18 * font)), 1, 3);

  const margin = clamp(column / 12, 3, 28);
  const targetWidth = (column < 100 && !gutters[1] ? 2.6 : 3.9) * font + extra;
  const even = Math.min(520, (width - 2 * margin - nodeWidth - targetWidth) / depth);
  const wanted = busy && whole.width < NARROW_ROOM ? nodeWidth + ROOM_FOR_LABELS + extra : 0;
  const wide = Math.max(even, wanted);
  const gap =
    depth > 1 ? Math.max(even - (wide - even) / (depth - 1), Math.min(even, nodeWidth + 10)) : wide;
  const span = (depth - 1) * gap + wide;
  const left = gutters[0] + (width - depth * even - targetWidth) / 2;
  const middle = (HEAD + height - foot) / 2;
  // A short layer spreads out a little, which leaves its edges room for labels.
  const spread = (l: number) => Math.min(1.35 * pitch, (pitch * rows) / shown[l]);
  const underTheUnit = () => nodeWidth / 2 - 8;
  return {
    ...placeUnits(shown, { x: left, y: middle }, gap, spread, underTheUnit),
    x: (l) => left + l * gap + (l >= busy ? wide - gap : 0),
    width: width + span - depth * even + sum(gutters),
    height,
    pitch,
    font,
    gap,
    node: { width: nodeWidth, height: nodeHeight },
    lines,
    hasPills,
    corner: isRound || lines === 1 ? nodeHeight / 2 : Math.min(16, nodeHeight / 3),
    targetWidth,
    top: Math.max(HEAD, middle - (pitch * rows) / 2),
    targetX: left + span + (nodeWidth + targetWidth) / 2 + margin / 3,
    bottom: height - foot,
  };
}

/** The edge into `row` of layer l. `offsets` move its two ends down, to stack ribbons. */
export const curveOf = (
  { x, y, reach }: Places,
  l: number,
  row: number,
  earlier: number,
  offsets = [0, 0],
): Curve => ({
  from: { x: x(l - 1) + reach(l - 1), y: y(l - 1, earlier) + offsets[0] },
  to: { x: x(l) - reach(l), y: y(l, row) + offsets[1] },
});

export const pointOn = ({ from, to }: Curve, t: number): Point => ({
  x: mix(from.x, to.x, t),
  y: mix(from.y, to.y, smooth(t)),
});

export function pathOf({ from, to }: Curve): string {
  const [near, far] = [1 / 3, 2 / 3].map((part) => mix(from.x, to.x, part).toFixed(1));
  const [x0, y0, x1, y1] = [from.x, from.y, to.x, to.y].map((value) => value.toFixed(1));
  return `M${x0} ${y0}C${near} ${y0} ${far} ${y1} ${x1} ${y1}`;
}

/** An estimate from above, for Inter's tabular figures and for Hangul. */
export function textWidth(text: string, font: number): number {
  let ems = 0;
  for (const letter of text) {
    ems += " .()‘’".includes(letter) ? 0.3 : /[%→가-힣]/.test(letter) ? 1.02 : 0.66;
  }
  return ems * font;
}

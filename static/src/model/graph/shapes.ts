/** The size of each node, and where its numbers stand in it, from its top left corner. */
import { formatNumber, formatSigned } from "../format";
import { type Point, type Size, textWidth } from "../layout";
import { clamp } from "../maths";
import type { DrawnNode, DrawnNumbers, What } from "./moment";

export const [FONT, SMALL, CELL_FONT] = [16, 13, 12];
const [BODY, PILL, PAD, CAPTION, HEADER, ROW] = [46, 24, 6, 16, 22, 20];
const MOST_WRITTEN = 6; // rows or columns

/** `strip` is a card of one line, with small heat maps. */
export interface Look {
  flow: "LR" | "TB";
  detail: "numbers" | "heat" | "strip";
}

export type Rect = Point & Size;

/** A value or a gradient. A vector `isTurned` into a column where that saves width. */
export interface Patch extends Rect {
  what: What;
  of: DrawnNumbers;
  isWritten: boolean;
  isTurned: boolean;
  hasCaption: boolean;
  /** It stands to the right of its node, and not over it. */
  isBeside?: boolean;
}

export interface Shape extends Size {
  /** Where the edges end. */
  body: Rect;
  isCard: boolean;
  title: string;
  subtitle: string;
  patches: Patch[];
}

export const gridOf = ({ what, of }: Pick<Patch, "what" | "of">) =>
  (what === "value" ? of.values : of.gradients) ?? of.values;

export const cellText = (value: number | null, digits: number) =>
  formatNumber(value ?? NaN, digits > 3 ? digits : 2);

export const numberText = (what: What, value: number | null, digits: number) =>
  (what === "value" ? formatNumber : formatSigned)(value ?? NaN, digits);

/** In steps, so that a small change of a number does not move the picture. */
export const roomFor = (text: string, font: number, step = 12) =>
  step * Math.ceil(textWidth(text, font) / step);

const whatsOf = (of: DrawnNumbers): What[] => (of.gradients ? ["value", "gradient"] : ["value"]);
const cut = (text: string, most: number) =>
  text.length > most ? `${text.slice(0, most - 1)}…` : text;

export function shapeOf(node: DrawnNode, look: Look, digits: number): Shape {
  const isCard = node.kind === "group" || node.numbers[0].shape.length > 0;
  if (!isCard) return gate(node, look, digits);
  return (look.detail === "strip" ? strip : card)(node, look, digits);
}

function gate({ glyph, numbers: [of] }: DrawnNode, { flow }: Look, digits: number): Shape {
  const title = glyph || of.label;
  const body = { width: Math.max(BODY, textWidth(title, FONT) + 14), height: BODY };
  const widthOf = (what: What) => {
    const name = what === "value" && glyph ? `${of.label} = ` : "";
    const number = numberText(what, gridOf({ what, of }).cells[0][0], digits);
    return roomFor(name, SMALL, 1) + roomFor(number, FONT - 1) + 12;
  };
  const widest = Math.max(...whatsOf(of).map(widthOf));
  const patch = (what: What, x: number, y: number): Patch => ({
    ...{ what, of, x, y, width: widthOf(what), height: PILL },
    ...{ isWritten: true, isTurned: false, hasCaption: false, isBeside: flow === "TB" },
  });
  const shared = { isCard: false, title, subtitle: "" };
  if (flow === "TB") {
    const patches = whatsOf(of).map((what, i) => patch(what, body.width + 4, i * (PILL + 1) - 2));
    return {
      ...shared,
      width: body.width + 4 + widest,
      height: BODY,
      body: { x: 0, y: 0, ...body },
      patches,
    };
  }
  const width = Math.max(body.width, widest);
  return {
    ...{ ...shared, width, height: BODY + 2 * PILL + 8 },
    body: { x: (width - body.width) / 2, y: PILL + 4, ...body },
    patches: whatsOf(of).map((what, i) =>
      patch(what, (width - widthOf(what)) / 2, i ? PILL + BODY + 8 : 2),
    ),
  };
}

const shapeText = ({ shape }: DrawnNumbers) => (shape.length ? `(${shape.join("×")})` : "");

export const captionOf = ({ what, of }: Pick<Patch, "what" | "of">) =>
  what === "value" ? `${of.label} ${shapeText(of)}` : `d${of.label}`;

export const canBeWritten = ({ values }: DrawnNumbers) =>
  Math.max(values.rows.length, values.columns.length) <= MOST_WRITTEN;

function patchOf(what: What, of: DrawnNumbers, { flow, detail }: Look, digits: number): Patch {
  const isTurned = flow === "LR" && of.shape.length === 1;
  const { rows, columns, cells } = gridOf({ what, of });
  const [down, across] = isTurned ? [columns.length, 1] : [rows.length, columns.length];
  const isWritten = !of.shape.length || (detail === "numbers" && canBeWritten(of));
  const [tall, wide] = detail === "strip" ? [32, 60] : [72, 84];
  const side = Math.min(detail === "strip" ? 10 : 16, tall / down, wide / across);
  const texts = isWritten ? cells.flat().map((value) => cellText(value, digits)) : [];
  const cell = Math.max(30, ...texts.map((text) => roomFor(text, CELL_FONT - 0.6, 6) + 4));
  return {
    ...{ what, of, x: 0, y: 0, isWritten, isTurned, hasCaption: detail !== "strip" },
    width: isWritten ? across * cell : clamp(across * side, 6, wide),
    height: isWritten ? down * ROW : clamp(down * side, 6, tall),
  };
}

const subtitleOf = ({ holds }: DrawnNode, most: number) => cut(holds.join(", "), most);
const roomOfTitle = (title: string, { group, kink }: DrawnNode) =>
  0.95 * textWidth(title.replace(/[@mwMW]/g, "$&."), SMALL) +
  (group === null ? 2 : 24) +
  (kink ? 8 : 0);

function card(node: DrawnNode, look: Look, digits: number): Shape {
  const [title, subtitle] = [cut(node.title, 30), subtitleOf(node, 24)];
  const patches: Patch[] = [];
  let [width, y] = [
    Math.max(roomOfTitle(title, node), textWidth(subtitle, 11)),
    title ? HEADER : 2,
  ];
  y += subtitle ? 13 : 0;
  for (const of of node.numbers) {
    const pair = whatsOf(of).map((what) => patchOf(what, of, look, digits));
    const isBeside = look.flow === "TB" || of.shape.length < 2;
    let x = 0;
    for (const patch of pair) {
      const room = Math.max(patch.width, textWidth(captionOf(patch), 11));
      patches.push({ ...patch, x: PAD + x, y: y + CAPTION });
      width = Math.max(width, x + room);
      if (isBeside && patch !== pair.at(-1)) x += room + 2 * PAD;
      else y += CAPTION + patch.height + 2;
    }
  }
  const size = { width: width + 2 * PAD, height: y + PAD - 2 };
  return { ...size, body: { x: 0, y: 0, ...size }, isCard: true, title, subtitle, patches };
}

function strip(node: DrawnNode, look: Look, digits: number): Shape {
  const names = node.numbers.map((of) => captionOf({ what: "value", of })).join(", ");
  const title = cut(node.title || node.numbers[0].label, 28);
  const about = [node.title ? names : shapeText(node.numbers[0]), subtitleOf(node, 16)];
  const subtitle = about.filter(Boolean).join(" · ");
  let x = 2 * PAD + Math.max(roomOfTitle(title, node), textWidth(subtitle, 11));
  const patches = node.numbers.flatMap((of) =>
    whatsOf(of).map((what) => {
      const patch = patchOf(what, of, look, digits);
      x += patch.width + 1.5 * PAD;
      return { ...patch, x: x - patch.width - 1.5 * PAD, y: 20 - patch.height / 2 };
    }),
  );
  const size = { width: x, height: 40 };
  return { ...size, body: { x: 0, y: 0, ...size }, isCard: true, title, subtitle, patches };
}

/** A cell's box within its patch, or null where a large array does not draw that cell. */
export function cellBox(patch: Patch, row: number, column: number): Rect | null {
  const { rows, columns } = gridOf(patch);
  const [r, c] = [rows.indexOf(row), columns.indexOf(column)];
  if (r < 0 || c < 0) return null;
  const [down, across] = patch.isTurned ? [columns.length, 1] : [rows.length, columns.length];
  const [width, height] = [patch.width / across, patch.height / down];
  return { x: patch.isTurned ? 0 : c * width, y: (patch.isTurned ? c : r) * height, width, height };
}

/** The row and column under a point that is given as shares of the patch. */
export function cellAt(patch: Patch, x: number, y: number) {
  const { rows, columns } = gridOf(patch);
  const pick = (all: number[], share: number) =>
    all[clamp(Math.floor(share * all.length), 0, all.length - 1)];
  return { row: pick(rows, y), column: pick(columns, patch.isTurned ? y : x) };
}

/** A place in a pass through a program, and what is known there. */
import type { Position } from "../moment";
import type { Schemas } from "../types";

export type Picture = Schemas["GraphPicture"] & { digits: number };
export type GraphMoment = Position<Picture>;
export type DrawnNode = Schemas["DrawnNode"];
export type DrawnEdge = Schemas["DrawnEdge"];
export type DrawnNumbers = Schemas["DrawnNumbers"];
export type What = "value" | "gradient";

export const graphMomentAt = (
  trace: Picture,
  index: number,
  answerHidden: boolean,
): GraphMoment => ({
  trace,
  index,
  step: trace.timeline[index],
  answerHidden,
});

export type Knowledge = "unknown" | "asked" | "fresh" | "known";

/** `at` is the step that works a number out. What the first step has is simply given. */
export function knowledgeAt({ index, answerHidden }: GraphMoment, at: number | null): Knowledge {
  if (at === null || at > index) return "unknown";
  return at < index || at === 0 ? "known" : answerHidden ? "asked" : "fresh";
}

export const isShown = (knowledge: Knowledge) => knowledge === "fresh" || knowledge === "known";

/** The server's name for a cell, from its place in the array as a matrix. */
export function cellId(what: What, node: number, shape: number[], row = 0, column = 0): string {
  const indices = shape.length ? [column] : [];
  for (let axis = shape.length - 2, rest = row; axis >= 0; rest = Math.floor(rest / shape[axis--]))
    indices.unshift(rest % shape[axis]);
  return [what, node, ...indices].join(":");
}

export function parseCell(id: string) {
  const [what, node, ...indices] = id.split(":");
  return { what: what as What, node: Number(node), indices: indices.map(Number) };
}

/** The other way: a cell's row and column in the array as a matrix. */
export const placeOf = (indices: number[], shape: number[]) => ({
  row: indices.slice(0, -1).reduce((row, index, axis) => row * shape[axis] + index, 0),
  column: indices.at(-1) ?? 0,
});

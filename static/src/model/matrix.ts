/** Which cells of an equation's matrices are shown, and which are being multiplied. */

import { clamp, range } from "./maths";
import { sendsBack } from "./moment";
import { isOfBias, isOfEdge, type Quantity } from "./quantity";
import type { Operand, Step, Trace } from "./types";

const MOST_SAMPLES = 6;

export interface Grid {
  rows: number[];
  columns: number[];
  at(row: number, column: number): Quantity;
}

/** A cell of the result, as a trace holds it. In a split, `inner` is the one unit whose error is being shared. */
export interface Focus {
  unit?: number;
  column?: number;
  inner?: number;
}

export function gridOf(
  trace: Trace,
  { what, layer: l, transposed }: Pick<Operand, "what" | "layer" | "transposed">,
): Grid {
  const units = (layer: number) => range(trace.layers[layer].shown, trace.layers[layer].first);
  const count = Math.min(trace.samples, MOST_SAMPLES);
  const samples = range(count, clamp(trace.sample - 2, 0, trace.samples - count));
  const [down, across] = [units(l), isOfEdge(what) ? units(l - 1) : isOfBias(what) ? [0] : samples];
  return transposed
    ? { rows: across, columns: down, at: (column, k) => ({ what, l, k, column }) }
    : { rows: down, columns: across, at: (k, column) => ({ what, l, k, column }) };
}

/** A step on a whole layer goes through the result's cells as it plays, and rests on the first. */
export function focusOf(trace: Trace, step: Step, result: Operand, progress: number): Focus {
  const { rows, columns } = gridOf(trace, { ...result, transposed: false });
  const swept = isOfEdge(result.what) || isOfBias(result.what) ? columns : [trace.sample];
  const cell = Math.floor(progress * rows.length * swept.length) % (rows.length * swept.length);
  if (step.unit === null)
    return { unit: rows[Math.floor(cell / swept.length)], column: swept[cell % swept.length] };
  return { [sendsBack(step) ? "inner" : "unit"]: step.unit, column: trace.sample };
}

/** With samples as rows, an equation is the mirror image of the one with samples as columns. */
export function isInPlay(
  { role }: Operand,
  cell: [row: number, column: number],
  focus: Focus,
  isMirrored: boolean,
): boolean {
  const [down, across] = isMirrored ? cell.toReversed() : cell;
  const [isUnit, isColumn] = [down === focus.unit, across === focus.column];
  const [first, second] = isMirrored ? ["right", "left"] : ["left", "right"];
  if (focus.inner !== undefined)
    return role === first
      ? across === focus.inner
      : role === second && down === focus.inner && isColumn;
  if (role === second) return isColumn;
  return role === "result" || role === "same" ? isUnit && isColumn : isUnit;
}

/** Which cells of an equation's matrices are shown, and which are being multiplied. */
import { clamp, range } from "./maths";
import { isOfBias, isOfEdge, type Quantity } from "./quantity";
import type { Operand, Step, Trace } from "./types";

const MOST_SAMPLES = 6;

export interface Grid {
  rows: number[];
  columns: number[];
  at(row: number, column: number): Quantity;
}

/** A cell of the result. In a split, `inner` is the one unit whose error is being shared. */
export interface Focus {
  row?: number;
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

/** A step on a whole layer goes through the result's cells as it plays. */
export function focusOf(trace: Trace, step: Step, result: Operand, progress: number): Focus {
  if (step.unit !== null) {
    return step.carries === "flows"
      ? { inner: step.unit, column: trace.sample }
      : { row: step.unit, column: trace.sample };
  }
  const { rows, columns } = gridOf(trace, result);
  const swept = isOfEdge(result.what) || isOfBias(result.what) ? columns : [trace.sample];
  const cell = Math.min(
    Math.floor(progress * rows.length * swept.length),
    rows.length * swept.length - 1,
  );
  return { row: rows[Math.floor(cell / swept.length)], column: swept[cell % swept.length] };
}

export function isInPlay({ role }: Operand, row: number, column: number, focus: Focus): boolean {
  const [isRow, isColumn] = [row === focus.row, column === focus.column];
  if (focus.inner !== undefined) {
    return role === "left"
      ? column === focus.inner
      : role === "right" && row === focus.inner && isColumn;
  }
  if (role === "right") return isColumn;
  return role === "result" || role === "same" ? isRow && isColumn : isRow;
}

/** The server's name for each number: `dw:2:0:1` is layers[2].dw[0][1]. */
import { isOffline } from "../hosting/hosting";
import type { Trace } from "./types";

const OF_EDGE = [
  "weights",
  "products",
  "shares",
  "flows",
  "da_parts",
  "dw",
  "penalised",
  "weight_changes",
  "new_weights",
];
const OF_BIAS = ["biases", "db", "bias_changes", "new_biases"];
const OF_UNIT = ["targets", "z", "a", "error", "da", "slope", "dz", "new_z", "new_a"];
const PER_SAMPLE = [
  "products",
  "flows",
  "da_parts",
  "losses",
  "new_losses",
  "exp_sum",
  "new_exp_sum",
];

export interface Quantity {
  what: string;
  l: number;
  k: number;
  /** The earlier unit of an edge, or the sample of a unit's number. */
  column: number;
}

export const isOfEdge = (what: string) => OF_EDGE.includes(what);
export const isOfUnit = (what: string) => OF_UNIT.includes(what) || isOfBias(what);
export const isOfBias = (what: string) => OF_BIAS.includes(what);

/** What a unit gathers on the way back, and what reaches it along each edge. */
export const backwardOf = ({ notation }: Trace) =>
  notation === "error"
    ? ({ gathered: "error", flow: "flows" } as const)
    : ({ gathered: "da", flow: "da_parts" } as const);

/** The number that stands in its place in the trace's notation. */
export function inNotationOf(trace: Trace, id: string): string {
  const { gathered, flow } = backwardOf(trace);
  return id.replace(/^(error|da):/, `${gathered}:`).replace(/^(flows|da_parts):/, `${flow}:`);
}

export function parse(id: string): Quantity {
  const [what, l, k, column = 0] = id.split(":");
  return { what, l: Number(l), k: Number(k), column: Number(column) };
}

export function idOf(trace: Trace, { what, l, k, column }: Quantity): string {
  if (isOfBias(what)) return `${what}:${l}:${k}`;
  return `${what}:${l}:${k}:${column}${PER_SAMPLE.includes(what) ? `:${trace.sample}` : ""}`;
}

/** NaN for one that overflows. */
export function numberAt(trace: Trace, { what, l, k, column }: Quantity): number {
  if (what === "targets") return trace.targets?.[k][column] ?? NaN;
  const layer = trace.layers[l];
  if (isOfBias(what)) return layer[what as "biases"][k];
  if (!isOfEdge(what)) return layer[what as "da"][k][column] ?? NaN;
  return layer[what as "weights"][k - layer.first][column - trace.layers[l - 1].first];
}

/** The same number of another sample, where it has one for each. */
export function ofSample(id: string, sample: number): string {
  const { what } = parse(id);
  return [...OF_UNIT, ...PER_SAMPLE].includes(what) ? id.replace(/\d+$/, `${sample}`) : id;
}

/** What a number belongs to. All the numbers of one edge light up together. */
export function subjectOf(id: string): string {
  const { what, l, k, column } = parse(id);
  return isOfEdge(what) ? `edge:${l}:${k}:${column}` : id;
}

export function isEditable(id: string, depth: number): boolean {
  const { what, l } = parse(id);
  if (isOffline) return false;
  if (what === "a" || what === "error") return l === (what === "a" ? 0 : depth);
  return ["weights", "biases", "targets", "learning_rate"].includes(what);
}

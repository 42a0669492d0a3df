/** A place in a pass, and what is known there. What is not yet computed is not shown. */
import type { Quantity } from "./quantity";
import type { Step, Trace } from "./types";

export interface Moment {
  trace: Trace;
  index: number;
  step: Step;
  depth: number;
  /** Whether what this step works out is hidden, to be predicted. */
  isVeiled: boolean;
  /** Steps since a number was worked out: 0 in its own step, and below 0 before it. */
  age(quantity: Omit<Quantity, "column">): number;
}

const MADE_BY: Record<string, Step["kind"]> = {
  products: "sum",
  z: "sum",
  a: "activate",
  loss: "loss",
  slope: "delta",
  dz: "delta",
  flows: "split",
  dw: "gradient",
  db: "gradient",
  weight_changes: "update",
  bias_changes: "update",
  new_weights: "update",
  new_biases: "update",
  new_a: "result",
};

export function momentAt(trace: Trace, index: number, isVeiled = false): Moment {
  const depth = trace.sizes.length - 1;
  const indices = new Map(trace.timeline.map((step, at) => [step.id, at]));

  function age({ what, l, k }: Omit<Quantity, "column">): number {
    let step = `${MADE_BY[what]}:${what === "new_a" ? depth : l}`;
    if (what === "error") step = l === depth ? `error:${l}` : `gather:${l + 1}`;
    return index - (indices.get(`${step}:${k}`) ?? indices.get(step) ?? -1);
  }
  return { trace, index, step: trace.timeline[index], depth, isVeiled, age };
}

/** The step that best stands for `id` in another timeline: by layer, or of another network. */
export function nearestStep(timeline: Step[], id: string): number {
  const [kind, layer] = id.split(":");
  const tests = [
    (step: Step) => step.id === id,
    (step: Step) => step.kind === kind && step.layer === Number(layer),
    (step: Step) => step.kind === kind,
  ];
  return tests.map((test) => timeline.findIndex(test)).find((index) => index >= 0) ?? 0;
}

export const touchesUnit = (step: Step, k: number) => step.unit === null || step.unit === k;

/** A place in a pass, and what is known there. What is not yet computed is not shown. */
import type { Quantity } from "./quantity";
import type { Step, Trace } from "./types";

/** What a network's steps and a graph's have in common. */
export type Beat = Pick<Step, "id" | "phase" | "title" | "sentence"> &
  Partial<Pick<Step, "layer" | "unit" | "check">> & { kind: string };

export interface Position<Played extends { timeline: Beat[] } = { timeline: Beat[] }> {
  trace: Played;
  index: number;
  step: Played["timeline"][number];
  /** Whether what this step works out is hidden, to be predicted. */
  answerHidden: boolean;
}

export interface Moment extends Position<Trace> {
  depth: number;
  /** Steps since a number was worked out: 0 in its own step, and below 0 before it. */
  age(quantity: Omit<Quantity, "column">): number;
}

/** What no step makes is known from the start if it is one of these, and otherwise never. */
const GIVEN = ["a", "targets", "weights", "biases", "shares"];

export function momentAt(trace: Trace, index: number, answerHidden = false): Moment {
  const depth = trace.sizes.length - 1;
  const madeAt = new Map(
    trace.timeline.flatMap(({ makes, unit }, at) =>
      makes.map((field) => [unit === null ? field : `${field}:${unit}`, at] as const),
    ),
  );
  const age = ({ what, l, k }: Omit<Quantity, "column">) =>
    index -
    (madeAt.get(`${what}:${l}:${k}`) ??
      madeAt.get(`${what}:${l}`) ??
      (GIVEN.includes(what) ? -1 : Infinity));
  return { trace, index, step: trace.timeline[index], depth, answerHidden, age };
}

/** The step that best stands for `id` in another timeline: by layer, or of another network. */
export function nearestStep(timeline: Beat[], id: string): number {
  const [kind, layer] = id.split(":");
  const tests = [
    (step: Beat) => step.id === id,
    (step: Beat) => step.kind === kind && step.layer === Number(layer),
    (step: Beat) => step.kind === kind,
  ];
  return tests.map((test) => timeline.findIndex(test)).find((index) => index >= 0) ?? 0;
}

export const touchesUnit = (step: Step, k: number) => step.unit === null || step.unit === k;

export const sendsBack = ({ carries }: Step) => carries === "flows" || carries === "da_parts";

export const makes = (step: Step, what: string) =>
  step.makes.some((field) => field.startsWith(`${what}:`));

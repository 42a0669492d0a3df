/** Training, pulled from the server a slice at a time. */
import { api } from "../api/client";
import {
  advanced,
  before,
  experimentAt,
  type Run,
  stepOf,
  stepsToChange,
  stretchesOf,
} from "../model/run";
import type { Schemas } from "../model/types";

export const [LIVE_PIXELS, STILL_PIXELS] = [40, 120];

export type Goal = Pick<Schemas["TrainRequest"], "until_epoch" | "until_loss">;

export async function slice(from: Run, steps: number, pictures: number, goal: Goal = {}) {
  const trained = await api.train({
    ...experimentAt(from),
    ...goal,
    steps: Math.min(steps, stepsToChange(from)),
    pictures,
    stretches: stretchesOf(from),
  });
  return { trained, run: advanced(from, trained) };
}

/** The run at exactly that step: replayed from a checkpoint, where it lies in the past. */
export async function replayed(original: Run, step: number) {
  for (let from = { ...original, now: before(original, step) }; ; ) {
    const sliced = await slice(from, Math.max(0, step - stepOf(from.now)), STILL_PIXELS);
    if (stepOf(sliced.run.now) >= step || sliced.trained.status === "diverged") return sliced;
    from = sliced.run;
  }
}

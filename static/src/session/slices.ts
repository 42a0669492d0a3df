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

const requestOf = (from: Run, steps: number, pictures: number) => ({
  ...experimentAt(from),
  steps: Math.min(steps, stepsToChange(from)),
  pictures,
  stretches: stretchesOf(from),
});

export async function slice(from: Run, steps: number, pictures: number) {
  const trained = await api.train(requestOf(from, steps, pictures));
  return { trained, run: advanced(from, trained) };
}

/** A running slice, with the run as it stands at each of its frames. */
export async function sliceInFrames(from: Run, steps: number, frames: number, goal: Goal) {
  let run = from;
  const answers = await api.frames({ ...requestOf(from, steps, LIVE_PIXELS), ...goal, frames });
  return answers.map((trained) => {
    run = advanced(run, trained);
    return { trained, run };
  });
}

/** The run at exactly that step: replayed from a checkpoint, where it lies in the past. */
export async function replayed(original: Run, step: number) {
  for (let from = { ...original, now: before(original, step) }; ; ) {
    const sliced = await slice(from, Math.max(0, step - stepOf(from.now)), STILL_PIXELS);
    if (stepOf(sliced.run.now) >= step || sliced.trained.status === "diverged") return sliced;
    from = sliced.run;
  }
}

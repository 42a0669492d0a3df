/** Running at a pace. A slice counts only if the run is as it was when it was asked for. */

import { type Signal, signal } from "@preact/signals";
import { sleep } from "../api/transport";
import { clamp } from "../model/maths";
import { isBlank, stepOf } from "../model/run";
import { complain } from "../ui/status";
import type { History } from "./history";
import { createLoop } from "./loop";
import { type Goal, LIVE_PIXELS, slice } from "./slices";
import type { Store } from "./store";
import type { TrainingPart } from "./trainingPart";

const TICK_MS = 33;
const SLICE_MS = 45;

export const PACES = {
  step: { steps: 1 },
  steps: { steps: 10 },
  epoch: { epochs: 1 },
  epochs: { epochs: 10 },
  fast: { epochs: 100 },
  flat_out: { steps: Infinity },
};

export type Pace = keyof typeof PACES;

export function createRunner(
  part: TrainingPart,
  history: History,
  store: Store,
  pace: Signal<Pace>,
) {
  const goal = signal<Goal>({});
  const loop = createLoop(history, part.save);

  function play() {
    let [owed, stretch, last] = [1, 1, performance.now()];
    return loop.start(async (isWanted) => {
      const [from, asked, wanted] = [part.shown.peek(), performance.now(), PACES[pace.peek()]];
      if (!from || isBlank(from.value.run)) return false;
      const { steps_per_epoch, short_slice } = from.answer.trained;
      const perSecond = "steps" in wanted ? wanted.steps : wanted.epochs * steps_per_epoch;
      const due = (perSecond * Math.max(1, asked - last)) / 1000;
      [owed, last] = [Math.min(owed + due, Math.max(1, stretch * short_slice)), asked];
      if (owed >= 1) {
        const { run, trained } = await slice(
          from.value.run,
          Math.floor(owed),
          LIVE_PIXELS,
          goal.peek(),
        );
        const next = { value: { ...from.value, run }, answer: { ...from.answer, trained } };
        if (!isWanted() || !part.advance(from, next)) return true;
        // A reload replays the few steps since the run was last stored.
        store.amend("training", { goingTo: stepOf(run.now) });
        if (trained.reached) arrive();
        if (trained.reached || trained.status === "diverged") return false;
        owed -= trained.steps_done;
        // Long slices waste less on the way, but a busy server needs short ones to keep all moving.
        const change = clamp(SLICE_MS / (performance.now() - asked), 0.7, 1.3);
        stretch = clamp(stretch * change, 0.25, 12);
      }
      if (perSecond < Infinity) await sleep(asked + TICK_MS - performance.now());
      return true;
    });
  }

  /** At the goal, the still picture is a sharper one. */
  function arrive() {
    goal.value = {};
    part
      .change((present) => ({ ...present, goingTo: stepOf(present.run.now) }), {
        isUndoable: false,
      })
      .catch(complain);
  }

  return {
    pace,
    goal,
    play,
    halt: loop.stop,
    running: loop.isOn,
    isReconnecting: loop.isReconnecting,
  };
}

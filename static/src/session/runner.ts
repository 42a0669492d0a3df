/** Running at a pace. A slice counts only if the run is as it was when it was asked for. */

import { type Signal, signal } from "@preact/signals";
import { sleep } from "../api/transport";
import { clamp, sum } from "../model/maths";
import { isBlank, type Run, recipeOf, stepOf } from "../model/run";
import { complain } from "../ui/status";
import type { History } from "./history";
import { createLoop } from "./loop";
import { type Goal, sliceInFrames } from "./slices";
import type { Store } from "./store";
import type { TrainingPart } from "./trainingPart";

const SLICE_MS = 50;
const [FRAMES, STRETCH_OF_FRAMES, FEW_UNITS] = [3, 2, 24];

// A hidden tab draws no frames.
const nextFrame = () => Promise.race([new Promise(requestAnimationFrame), sleep(SLICE_MS)]);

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
    let ahead: ReturnType<typeof ask> | null = null;

    function ask(run: Run, steps: number) {
      const askedAt = performance.now();
      // Drawing many units that often would take the time from training them.
      const isLight = sum(recipeOf(run.start).sizes) <= FEW_UNITS && stretch >= STRETCH_OF_FRAMES;
      const count = isLight ? FRAMES : 1;
      const asking = {
        run,
        goal: goal.peek(),
        isBack: false,
        frames: sliceInFrames(run, Math.floor(steps), count, goal.peek()),
      };
      asking.frames.then(
        () => {
          // Long slices waste less on the way, but a busy server needs short ones to keep all moving.
          stretch = clamp(
            stretch * clamp(SLICE_MS / (performance.now() - askedAt), 0.7, 1.3),
            0.25,
            16,
          );
          asking.isBack = true;
        },
        () => {}, // whoever waits for it is told
      );
      return asking;
    }

    return loop.start(async (isWanted) => {
      let from = part.shown.peek();
      const [began, wanted] = [performance.now(), PACES[pace.peek()]];
      if (!from || isBlank(from.value.run)) return false;
      const { steps_per_epoch, short_slice } = from.answer.trained;
      const perSecond = "steps" in wanted ? wanted.steps : wanted.epochs * steps_per_epoch;
      const most = () => Math.max(1, stretch * short_slice);
      [owed, last] = [
        Math.min(owed + (perSecond * Math.max(1, began - last)) / 1000, most()),
        began,
      ];
      if (owed >= 1) {
        const isOfThisGoal = ahead?.goal === goal.peek();
        const asking =
          ahead?.run === from.value.run && isOfThisGoal ? ahead : ask(from.value.run, owed);
        ahead = null;
        const frames = await asking.frames;
        const end = frames[frames.length - 1];
        const isOver = end.trained.reached || end.trained.status === "diverged";
        // Flat out, the next slice is worked out while this one is shown.
        if (perSecond === Infinity && !isOver && isWanted()) ahead = ask(end.run, most());
        for (const { run, trained } of frames) {
          owed -= trained.steps_done;
          if (run !== end.run && ahead?.isBack) continue;
          const next: typeof from = {
            value: { ...from.value, run },
            answer: { ...from.answer, trained },
          };
          if (!isWanted() || !part.advance(from, next)) return true;
          // A reload replays the few steps since the run was last stored.
          store.amend("training", { goingTo: stepOf(run.now) });
          from = next;
          if (!(isOver && run === end.run)) await nextFrame();
        }
        if (end.trained.reached) arrive();
        if (isOver) return false;
      }
      if (perSecond < Infinity) await sleep(began + SLICE_MS - performance.now());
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

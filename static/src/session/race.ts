/** A race between several values of one setting, pulled in slices like a run. */

import { computed } from "@preact/signals";
import { api } from "../api/client";
import { recipeOf, restartOf } from "../model/run";
import type { RacePlan } from "../model/types";
import { complain } from "../ui/status";
import type { History } from "./history";
import { createLoop } from "./loop";
import type { Results, Training, TrainingPart } from "./trainingPart";

const FIRST_PLAN: RacePlan = {
  vary: "rule",
  values: ["ratio", "transpose", "ratio_abs_sum", "gradient"],
  seeds: 10,
  epochs: 100,
};

export const epochOf = ({ runners }: Results) => runners[0].history.at(-1)?.epoch ?? 0;

export function createRace(part: TrainingPart, history: History) {
  const loop = createLoop(history, part.save);
  const results = computed(() => part.shown.value?.value.results ?? null);

  /** `beginning` is a change that the first turn waits for. */
  const run = (beginning: Promise<unknown> = Promise.resolve()) =>
    loop.start(async (isWanted) => {
      const hasBegun = await beginning.then(() => true, complain);
      const from = part.shown.peek();
      if (!hasBegun || !from?.value.results?.state) return false;
      const value = { ...from.value, results: await further(from.value.results) };
      if (isWanted()) part.advance(from, { ...from, value });
      return true;
    });

  async function begun(present: Training): Promise<Training> {
    const [plan, experiment] = [present.plan ?? FIRST_PLAN, restartOf(present.run)];
    return { ...present, results: await further({ plan, experiment, runners: [], state: null }) };
  }

  return {
    results,
    isShown: computed(() => part.shown.value?.value.isRace ?? false),
    plan: computed(() => part.shown.value?.value.plan ?? FIRST_PLAN),
    racing: loop.isOn,
    isReconnecting: loop.isReconnecting,
    start: (isUndoable = true) => run(part.change(begun, { isUndoable })),
    resume: () => run(),
    stop: loop.stop,
    show: (isRace: boolean) =>
      part.change((present) => ({ ...present, isRace }), { isUndoable: false }).catch(complain),
    amend: (change: (plan: RacePlan) => Partial<RacePlan>) =>
      part.change(({ plan = FIRST_PLAN, ...rest }) => ({
        ...rest,
        plan: { ...plan, ...change(plan) },
      })),
  };
}

async function further({ plan, experiment, runners, state }: Results): Promise<Results> {
  const drawn = { ...experiment, network: recipeOf(experiment), state: null };
  const answer = await api.race({ ...plan, experiment: drawn, state });
  return {
    plan,
    experiment,
    runners: answer.runners.map(({ value, history }, i) => ({
      value,
      history: [...(runners[i]?.history ?? []), ...history],
    })),
    winners: answer.winners,
    state: answer.finished ? null : answer.state,
  };
}

/** A race between several values of one setting, pulled in slices like a run. */
import { signal } from "@preact/signals";
import { api } from "../../api/client";
import { recipeOf } from "../../model/run";
import type { Experiment, Schemas } from "../../model/types";
import { language } from "../preferences";
import { complain } from "../status";
import { patiently } from "./patience";

export type Plan = Required<Omit<Schemas["RaceRequest"], "experiment" | "state">>;

export const plan = signal<Plan>({
  vary: "rule",
  values: ["ratio", "transpose", "ratio_abs_sum", "gradient"],
  seeds: 10,
  epochs: 100,
});
export const results = signal<{
  plan: Plan;
  experiment: Experiment;
  runners: Schemas["Runner"][];
} | null>(null);
export const isRace = signal(false);
export const racing = signal(false);

let turn = 0;

export async function startRace(setup: Experiment) {
  const [mine, planned] = [++turn, plan.value];
  const isWanted = () => mine === turn && racing.value;
  const experiment = { ...setup, network: recipeOf(setup), state: null };
  let runners: Schemas["Runner"][] = [];
  let state: Schemas["RaceState"] | null = null;
  racing.value = true;
  try {
    while (true) {
      const answer = await patiently(
        () => api.race(language.value, { ...planned, experiment, state }),
        isWanted,
      );
      if (!answer || !isWanted()) return;
      runners = answer.runners.map(({ value, history }, i) => ({
        value,
        history: [...(runners[i]?.history ?? []), ...history],
      }));
      results.value = { plan: planned, experiment: setup, runners };
      state = answer.state;
      if (answer.finished) break;
    }
  } catch (error) {
    complain(error);
  }
  if (mine === turn) racing.value = false;
}

export function stopRace() {
  racing.value = false;
}

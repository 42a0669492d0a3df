/** A training run as the page keeps it. Training is repeatable to the bit, so a few checkpoints
 * and the list of changed settings are enough to get back to any step. */
import { clamp, sum } from "./maths";
import type { Experiment, Schemas, Score, Trained } from "./types";

const KEPT_NUMBERS = 1_500_000;

export type Settings = Pick<
  Experiment,
  "rule" | "optimizer" | "learning_rate" | "batch_size" | "l1" | "l2"
>;
export type Checkpoint = Pick<Experiment, "network" | "state">;

export interface Run {
  start: Experiment;
  changes: { step: number; settings: Partial<Settings> }[];
  /** Evenly spread over the run. The first is its start, and the last the furthest step made. */
  checkpoints: Checkpoint[];
  history: Score[];
  now: Checkpoint;
}

export const stepOf = ({ state }: Checkpoint) => state?.step ?? 0;
export const headOf = ({ checkpoints }: Run) => checkpoints[checkpoints.length - 1];

export function runFrom(start: Experiment): Run {
  const now = { network: start.network, state: start.state };
  return { start, changes: [], checkpoints: [now], history: [], now };
}

/** With the settings that held at that step. */
export function experimentAt({ start, changes, now }: Run): Experiment {
  const made = changes.filter(({ step }) => step <= stepOf(now));
  return Object.assign({}, start, ...made.map(({ settings }) => settings), now);
}

/** The same first weights, with the settings in force now. */
export const restartOf = (run: Run): Experiment => ({
  ...experimentAt(run),
  ...run.checkpoints[0],
});

/** How many steps may be taken before an earlier change of settings applies. */
export function stepsToChange({ changes, now }: Run): number {
  return (changes.find(({ step }) => step > stepOf(now))?.step ?? Infinity) - stepOf(now);
}

/** A change in the past replaces what came after it. */
export function withSettings(run: Run, settings: Partial<Settings>): Run {
  const step = stepOf(run.now);
  const atStep = run.changes.find((change) => change.step === step)?.settings;
  return {
    ...run,
    changes: [
      ...run.changes.filter((change) => change.step < step),
      { step, settings: { ...atStep, ...settings } },
    ],
    checkpoints: [...run.checkpoints.filter((checkpoint) => stepOf(checkpoint) < step), run.now],
    history: run.history.filter((score) => score.step <= step),
  };
}

export function advanced(
  run: Run,
  { network, state, history, now: score, steps_done }: Trained,
): Run {
  const lastScored = run.history.at(-1)?.step ?? -1;
  const scores = history.length || run.history.length ? history : [score];
  const next = {
    ...run,
    history: [...run.history, ...scores.filter(({ step }) => step > lastScored)],
  };
  if (!steps_done) return next;
  const now = { network, state };
  if (stepOf(now) <= stepOf(headOf(run))) return { ...next, now };
  return {
    ...next,
    now,
    checkpoints: thinned([...run.checkpoints, now], mostCheckpoints(network)),
  };
}

/** The nearest checkpoint at or before `step`, which may be where the run stands. */
export function before(run: Run, step: number): Checkpoint {
  const found =
    run.checkpoints.findLast((checkpoint) => stepOf(checkpoint) <= step) ?? run.checkpoints[0];
  return stepOf(run.now) <= step && stepOf(run.now) > stepOf(found) ? run.now : found;
}

/** Drops the checkpoint that leaves the smallest gap. */
function thinned(checkpoints: Checkpoint[], most: number): Checkpoint[] {
  if (checkpoints.length <= most) return checkpoints;
  const gaps = checkpoints.slice(2).map((later, i) => stepOf(later) - stepOf(checkpoints[i]));
  return checkpoints.toSpliced(1 + gaps.indexOf(Math.min(...gaps)), 1);
}

function mostCheckpoints({ layers }: Schemas["Layers"]): number {
  const weights = sum(layers.map(({ weights }) => weights.length * weights[0].length));
  return clamp(Math.floor(KEPT_NUMBERS / (3 * weights)), 4, 200); // with room for Adam's moments
}

export function recipeOf({ network }: Experiment): Required<Schemas["Recipe"]> {
  if ("sizes" in network) return network as Required<Schemas["Recipe"]>;
  const sizes = [
    network.layers[0].weights[0].length,
    ...network.layers.map(({ weights }) => weights.length),
  ];
  return {
    sizes,
    activations: network.layers.map(({ activation = "sigmoid" }) => activation),
    initialiser: "xavier",
    seed: 0,
  };
}

/** A saved run has its start and its place. The steps between can be replayed. */
export function resumedRun(
  at: Experiment,
  start: Experiment,
  saved: Partial<Pick<Run, "changes" | "history">>,
): Run {
  const [run, { now }] = [runFrom(start), runFrom(at)];
  const checkpoints = stepOf(now) > stepOf(start) ? [...run.checkpoints, now] : run.checkpoints;
  const history = saved.history?.filter(({ step }) => step <= stepOf(now)) ?? [];
  return { start, now, checkpoints, changes: saved.changes ?? [], history };
}

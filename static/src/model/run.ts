/** A training run as the page keeps it. Training is repeatable to the bit, so a few checkpoints
 * and the list of changed settings are enough to get back to any step. */
import { clamp, sum } from "./maths";
import type { Experiment, Schemas, Score, Trained } from "./types";

const [KEPT_NUMBERS, STORED_NUMBERS] = [1_500_000, 150_000];
const MOST_STRETCHES = 100;

export type Settings = Pick<
  Experiment,
  "rule" | "optimizer" | "learning_rate" | "batch_size" | "l1" | "l2" | "momentum" | "shuffle"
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

/** Work that a browser stored under format versions 1 and 2 lacks these. */
export const withConventions = (experiment: Experiment): Experiment =>
  "shuffle" in (experiment as object)
    ? experiment
    : { ...experiment, momentum: 0.9, shuffle: true, reduction: "mean" };

export const stepOf = ({ state }: Checkpoint) => state?.step ?? 0;
export const headOf = ({ checkpoints }: Run) => checkpoints[checkpoints.length - 1];

export function runFrom(start: Experiment): Run {
  const now = { network: start.network, state: start.state };
  return { start, changes: [], checkpoints: [now], history: [], now };
}

/** With the settings that held at that step. */
export const experimentAt = (run: Run): Experiment => ({
  ...withConventions(run.start),
  ...settingsAt(run, stepOf(run.now)),
  ...run.now,
});

export function settingsAt({ start, changes }: Run, at: number): Settings {
  const { rule, optimizer, learning_rate, batch_size, l1, l2, momentum, shuffle } =
    withConventions(start);
  const made = changes.filter(({ step }) => step <= at).map(({ settings }) => settings);
  return Object.assign(
    { rule, optimizer, learning_rate, batch_size, l1, l2, momentum, shuffle },
    ...made,
  );
}

/** How the loss has fared under each set of settings, for the server to judge. */
export function stretchesOf(run: Run): Schemas["Stretch"][] {
  const changed = run.changes.map(({ step }) => step).filter((step) => step <= stepOf(run.now));
  const starts = [...new Set([stepOf(run.start), ...changed])];
  return starts.slice(-MOST_STRETCHES).flatMap((step, i, kept) => {
    const { optimizer, learning_rate } = settingsAt(run, step);
    const loss = run.history.findLast((score) => score.step <= step)?.loss;
    const end = kept[i + 1] ?? stepOf(run.now);
    const highest_loss = run.history
      .filter((score) => step < score.step && score.step <= end)
      .reduce((highest, score) => Math.max(highest, score.loss), 0);
    return loss === undefined ? [] : { step, optimizer, learning_rate, loss, highest_loss };
  });
}

/** With that score in its place, so that a curve passes through the numbers beside it. */
export const historyWith = ({ history }: Run, score: Score) => [
  ...history.filter(({ step }) => step < score.step),
  score,
  ...history.filter(({ step }) => step > score.step),
];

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
export function withSettings(run: Run, settings: Partial<Settings>, now: Score): Run {
  const step = stepOf(run.now);
  const atStep = run.changes.find((change) => change.step === step)?.settings;
  return {
    ...run,
    changes: [
      ...run.changes.filter((change) => change.step < step),
      { step, settings: { ...atStep, ...settings } },
    ],
    checkpoints: [...run.checkpoints.filter((checkpoint) => stepOf(checkpoint) < step), run.now],
    history: historyWith(run, now).filter((score) => score.step <= step),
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
    checkpoints: thinned([...run.checkpoints, now], mostCheckpoints(run, KEPT_NUMBERS)),
  };
}

/** The nearest checkpoint at or before `step`, which may be where the run stands. */
export function before(run: Run, step: number): Checkpoint {
  const found =
    run.checkpoints.findLast((checkpoint) => stepOf(checkpoint) <= step) ?? run.checkpoints[0];
  return stepOf(run.now) <= step && stepOf(run.now) > stepOf(found) ? run.now : found;
}

/** Drops the checkpoints that leave the smallest gaps. */
function thinned(checkpoints: Checkpoint[], most: number): Checkpoint[] {
  if (checkpoints.length <= most) return checkpoints;
  const gaps = checkpoints.slice(2).map((later, i) => stepOf(later) - stepOf(checkpoints[i]));
  return thinned(checkpoints.toSpliced(1 + gaps.indexOf(Math.min(...gaps)), 1), most);
}

function mostCheckpoints({ start }: Run, numbers: number): number {
  const { sizes } = recipeOf(start);
  const weights = sum(sizes.slice(1).map((units, l) => units * sizes[l]));
  return clamp(Math.floor(numbers / (3 * weights)), 3, 200); // with room for Adam's moments
}

/** Light enough to store at every change. No step is lost, since any can be replayed. */
export const packed = (run: Run): Run => ({
  ...run,
  checkpoints: thinned(run.checkpoints, mostCheckpoints(run, STORED_NUMBERS)),
});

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

/** A saved run has its start, its place and its end. The steps between can be replayed. */
export function savedRun(run: Run): Schemas["SavedRun"] {
  const { data: _, ...start } = run.start;
  const end = stepOf(headOf(run)) > stepOf(run.now) ? headOf(run) : null;
  return { start, changes: run.changes, history: run.history, end };
}

export function resumedRun(at: Experiment, saved?: Schemas["SavedRun"] | null): Run {
  const [run, { now }] = [runFrom({ ...at, ...saved?.start }), runFrom(at)];
  const ends = [run.now, now, (saved?.end ?? now) as Checkpoint];
  const checkpoints = ends.filter((one, i) => !i || stepOf(one) > stepOf(ends[i - 1]));
  const history = saved?.history?.filter(({ step }) => step <= stepOf(ends[2])) as Score[];
  return { ...run, now, checkpoints, changes: saved?.changes ?? [], history: history ?? [] };
}

/** "Draw your own", before anything is drawn. The server stands two points in, to fit a network. */
export const isBlank = (run: Run) =>
  "name" in run.start.data &&
  run.start.data.name === "drawn" &&
  !run.start.data.points?.length &&
  !stepOf(headOf(run));

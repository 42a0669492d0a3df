/** Starting a run: its data and its network. Changing either starts afresh, and can be undone. */
import { batch, computed, effect, signal } from "@preact/signals";
import { api, Refusal } from "../../api/client";
import {
  advanced,
  experimentAt,
  headOf,
  type Run,
  recipeOf,
  restartOf,
  runFrom,
  stepOf,
} from "../../model/run";
import type { Data, Description, Experiment, Schemas } from "../../model/types";
import { language, remembered } from "../preferences";
import { go, guest } from "../route";
import { complain, waitFor } from "../status";
import { load, save } from "../storage";
import { open } from "../workspace";
import { plan, results } from "./race";
import { adjust, goTo, play, run, running, STILL_PIXELS, show, stepBy } from "./run";

const SAVE_EVERY_MS = 3000;
const FIRST_DATA = { name: "circles" } as const;

export const sets = signal<Schemas["BuiltinSet"][]>([]);
export const description = signal<Description | null>(null);
export const lastTable = remembered<Data | null>("last-table", null);
export const previous = signal<Run | null>(null);
/** Until the user changes the network or a setting, each set brings settings that suit it. */
export const isTuned = signal(false);

const start = computed(() => run.value?.start);
const changes = computed(() =>
  run.value?.changes.filter(({ step }) => run.value && step <= stepOf(run.value.now)).at(-1),
);

/** The experiment as it would restart. Unlike the run, it stays the same from slice to slice. */
export const setup = computed(() => {
  changes.value;
  return start.value && restartOf(run.peek() as Run);
});

let queue: Promise<unknown> = Promise.resolve();

/** A run replaces the present one only once the server has accepted it. */
function replaceRun(make: (present: Experiment) => Run | Promise<Run>): Promise<void> {
  const turn = queue.then(async () => {
    const next = await make(setup.value as Experiment);
    const [answer, described] = await Promise.all([
      api.train(language.value, { ...experimentAt(next), steps: 0, pictures: STILL_PIXELS }),
      next.start.data === start.value?.data
        ? description.value
        : api.describe(language.value, { data: next.start.data }),
    ]);
    batch(() => {
      if (run.value && stepOf(headOf(run.value)) > stepOf(run.value.start))
        previous.value = run.value;
      if ("table" in next.start.data && !guest.value) lastTable.value = next.start.data;
      description.value = described;
      show(advanced(next, answer), answer);
    });
  });
  queue = turn.catch(() => {});
  return waitFor(turn);
}

/** The run of the last visit comes back first, so that undo leads to it. */
export async function begin(next: Run) {
  if (!run.value && !guest.value) await enter();
  running.value = false;
  await replaceRun(() => next);
  isTuned.value = true;
}

export function reset() {
  running.value = false;
  return replaceRun(runFrom).catch(complain);
}

export function restore() {
  const earlier = previous.value;
  [running.value, previous.value] = [false, null];
  if (earlier) replaceRun(() => earlier).catch(complain);
}

export const fitTo = (data: (present: Data) => Data, keeps = isTuned.value) =>
  replaceRun(async (present) => {
    const fitted = await api.fit(language.value, {
      data: data(present?.data),
      experiment: keeps ? present : null,
    });
    isTuned.value = keeps;
    return runFrom(fitted);
  });

export function reshape(change: (recipe: ReturnType<typeof recipeOf>) => Schemas["Recipe"]) {
  isTuned.value = true;
  return replaceRun((present) =>
    runFrom({ ...present, network: change(recipeOf(present)), state: null }),
  );
}

export function tune(...[settings]: Parameters<typeof adjust>) {
  isTuned.value = true;
  return adjust(settings).catch(complain);
}

/** Back to where the loss was lowest, and on from there more gently. */
export async function retryAt(learning_rate: number) {
  const history = run.value?.history ?? [];
  await goTo(history.reduce((best, score) => (score.loss < best.loss ? score : best)).step);
  await tune({ learning_rate });
  play();
}

/** The next batch, or one sample, in the stepper. */
export async function stepThrough(example?: Schemas["Example"]) {
  if (!run.value) return;
  running.value = false;
  const experiment = experimentAt(run.value);
  const alone = example && {
    data: { inputs: [example.inputs], targets: [example.targets] },
    batch_size: null,
    state: experiment.state && { ...experiment.state, row: 0 },
  };
  await open({ experiment: { ...experiment, ...alone }, preset: null, isEdited: false });
  go("step");
}

export async function enter() {
  sets.value = await api.sets(language.value);
  if (run.value) return running.value ? undefined : stepBy(() => 0); // its words in this language
  const saved = await load<{ run: Run; isTuned: boolean; race: typeof results.value }>("training");
  if (!saved) return fitTo(() => FIRST_DATA, false);
  [isTuned.value, results.value, plan.value] = [
    saved.isTuned,
    saved.race,
    saved.race?.plan ?? plan.value,
  ];
  await replaceRun(() => saved.run).catch(async (error) => {
    if (!(error instanceof Refusal)) throw error;
    await fitTo(() => FIRST_DATA, false);
    previous.value = saved.run;
    complain(error);
  });
}

let savedAt = 0;
effect(() => {
  if (!run.value || (running.value && performance.now() - savedAt < SAVE_EVERY_MS)) return;
  savedAt = performance.now();
  save("training", { run: run.value, isTuned: isTuned.value, race: results.value });
});

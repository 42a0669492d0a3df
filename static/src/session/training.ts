/** The training run: its data, its network and its settings, and going back through it. */

import { computed, type Signal, signal } from "@preact/signals";
import { api } from "../api/client";
import { isEqual } from "../model/equality";
import {
  before,
  headOf,
  isBlank,
  packed,
  type Run,
  recipeOf,
  restartOf,
  runFrom,
  type Settings,
  settingsAt,
  stepOf,
  withSettings,
} from "../model/run";
import type { Data, Edit, Experiment, RacePlan, Schemas, Trained } from "../model/types";
import { complain } from "../ui/status";
import type { History, Shown } from "./history";
import { createRace } from "./race";
import { createRunner, type Pace } from "./runner";
import { replayed } from "./slices";
import type { Store } from "./store";
import type { Measured, Training } from "./trainingPart";

const FIRST_DATA = { name: "circles" } as const;
const MOST_SLICES_REPLAYED = 20; // further than this from a checkpoint, dragging snaps to it

const NO_RACE = { isRace: false, results: null };

const createPart = (history: History, reveal: () => void) =>
  history.part<Training, Measured>({
    name: "training",
    first: async () => ({ run: runFrom(await fitted(FIRST_DATA)), isTuned: false, ...NO_RACE }),
    ask: measured,
    packed: (training) => ({ ...training, run: packed(training.run) }),
    reveal,
  });

export function createTraining(
  history: History,
  store: Store,
  pace: Signal<Pace>,
  reveal: () => void,
) {
  const part = createPart(history, () => {
    halt();
    reveal();
  });
  const run = computed(() => part.shown.value?.value.run);
  const trained = computed(() => part.shown.value?.answer.trained);
  const runner = createRunner(part, history, store, pace);
  const race = createRace(part, history);

  let lastSetup: Experiment | undefined;
  /** The experiment as it would restart. Unlike the run, it stays the same from slice to slice. */
  const setup = computed(() => {
    const next = run.value && restartOf(run.value);
    lastSetup = isEqual(next, lastSetup) ? lastSetup : next;
    return lastSetup;
  });

  function halt() {
    runner.halt();
    race.stop();
  }

  /** Shows another step of the run, which replaces nothing. */
  function move(to: (now: number, present: Shown<Training, Measured>) => number) {
    runner.halt();
    const moved = (present: Training) => {
      const shown = part.shown.peek() as Shown<Training, Measured>;
      return { ...present, goingTo: to(stepOf(present.run.now), shown) };
    };
    return part.change(moved, { isUndoable: false }).catch(complain);
  }

  /** Where the slider is held, while the picture catches up with it. */
  const dragged = signal<number | null>(null);

  async function scrub(step: number) {
    const isUnderWay = dragged.value !== null;
    dragged.value = step;
    if (isUnderWay) return;
    for (let done = null; done !== dragged.value; ) {
      done = dragged.value;
      await move((_, { value, answer }) => {
        const target = Math.min(dragged.value ?? 0, stepOf(headOf(value.run)));
        const checkpoint = stepOf(before(value.run, target));
        const isFar = target - checkpoint > MOST_SLICES_REPLAYED * answer.trained.short_slice;
        return isFar ? checkpoint : target;
      });
    }
    dragged.value = null;
  }

  /** Other data or another network starts a new run. */
  const restart = (make: (setup: Experiment, isTuned: boolean) => Promise<[Experiment, boolean]>) =>
    part.change(async (present) => {
      const [start, isTuned] = await make(restartOf(present.run), present.isTuned);
      if (isEqual(start, restartOf(present.run))) return present;
      return { ...present, run: runFrom(start), goingTo: undefined, isTuned };
    });

  /** Settings may change at any step. In the past, that replaces what came after it. */
  const adjust = (change: (run: Run) => Partial<Settings>, step?: number) =>
    part.change(async (present) => {
      const there =
        step === undefined
          ? { run: present.run, trained: trained.peek() as Trained }
          : await replayed(present.run, step);
      const run = withSettings(there.run, change(present.run), there.trained.now);
      return { ...present, run, isTuned: true };
    });

  return {
    ...{ run, trained, setup, runner, race, dragged, halt, move, scrub },
    description: computed(() => part.shown.value?.answer.description),
    isBlank: computed(() => run.value && isBlank(run.value)),
    isTuned: computed(() => part.shown.value?.value.isTuned),
    open: part.open,
    mark: part.mark,
    pause: () => move((now) => now),

    start(next: Run, plan?: RacePlan | null) {
      halt();
      const racing = plan ? { isRace: true, plan, results: null } : { isRace: false };
      return part.replace((present) => ({
        ...{ results: present?.results ?? null, plan: present?.plan },
        ...{ run: next, isTuned: true, ...racing },
      }));
    },
    reset() {
      runner.halt();
      const anew = (present: Training) => ({ ...present, run: runFrom(restartOf(present.run)) });
      return part.change(anew).catch(complain);
    },
    /** `keeps` says whether the network and the settings stay. */
    fitTo: (change: (present: Data) => Data, keeps?: boolean) =>
      restart(async (present, isTuned) => {
        const [data, isKept] = [change(present.data), keeps ?? isTuned];
        if (keeps === undefined && isEqual(data, present.data)) return [present, isTuned];
        return [await fitted(data, isKept ? present : null), isKept];
      }),
    /** With all weights drawn afresh. Null leaves the network as it is. */
    reshape: (editOf: (recipe: ReturnType<typeof recipeOf>) => Edit | null) =>
      restart(async (experiment, isTuned) => {
        const recipe = recipeOf(experiment);
        const [edit, { initialiser, seed }] = [editOf(recipe), recipe];
        if (!edit) return [experiment, isTuned];
        const edited = await api.edit({ experiment, edit, initialiser, seed, redraw: true });
        return [{ ...experiment, network: edited.experiment.network, state: null }, true];
      }),
    /** What the loss measures is the same throughout a run. Its first weights stay. */
    judgeBy: (change: Partial<Pick<Experiment, "loss" | "reduction">>) =>
      restart(async (present) => {
        const edit = { action: "loss", name: change.loss ?? present.loss } as const;
        const { network } = (await api.edit({ experiment: present, edit })).experiment;
        return [{ ...present, ...change, network }, true];
      }),
    redraw: (change: (recipe: ReturnType<typeof recipeOf>) => Schemas["Recipe"]) =>
      restart(async (present) => [
        { ...present, network: change(recipeOf(present)), state: null },
        true,
      ]),
    tune: (settings: Partial<Settings>) => adjust(() => settings).catch(complain),
    /** Back to before the harm, and on from there with the user's other settings. */
    mend({ step, learning_rate }: Schemas["Mend"]) {
      runner.halt();
      const mended = (run: Run) => ({ ...settingsAt(run, stepOf(run.now)), learning_rate });
      return adjust(mended, step).then(runner.play, complain);
    },
  };
}

const fitted = (data: Data, experiment: Experiment | null = null) => api.fit({ data, experiment });

async function measured(
  { goingTo, ...value }: Training,
  present: Shown<Training, Measured> | null,
): Promise<Shown<Training, Measured>> {
  if (value.run === present?.value.run && goingTo === undefined) return { ...present, value };
  const { data } = value.run.start;
  const [{ run, trained }, description] = await Promise.all([
    replayed(value.run, goingTo ?? stepOf(value.run.now)),
    data === present?.value.run.start.data ? present.answer.description : api.describe({ data }),
  ]);
  return { value: { ...value, run }, answer: { trained, description } };
}

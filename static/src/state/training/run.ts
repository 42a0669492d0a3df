/** Running, pausing and going back. An answer counts only if the run is as it was when asked. */
import { batch, signal } from "@preact/signals";
import { api } from "../../api/client";
import { clamp } from "../../model/maths";
import {
  advanced,
  before,
  experimentAt,
  headOf,
  type Run,
  type Settings,
  stepOf,
  stepsToChange,
  withSettings,
} from "../../model/run";
import type { Schemas, Trained } from "../../model/types";
import { language, remembered } from "../preferences";
import { complain, waitFor } from "../status";
import { patiently, sleep } from "./patience";

export const [LIVE_PIXELS, STILL_PIXELS] = [40, 120];
const TICK_MS = 33;
const SLICE_MS = 45;
const MOST_SLICES_REPLAYED = 20; // further than this from a checkpoint, dragging snaps to it

export const PACES = {
  step: { steps: 1 },
  steps: { steps: 10 },
  epoch: { epochs: 1 },
  epochs: { epochs: 10 },
  fast: { epochs: 100 },
  flat_out: { steps: Infinity },
};

type Goal = Pick<Schemas["TrainRequest"], "until_epoch" | "until_loss">;

export const run = signal<Run | null>(null);
export const shown = signal<Trained | null>(null);
export const running = signal(false);
export const pace = remembered<keyof typeof PACES>("pace", "epochs");
export const goal = signal<Goal>({});

let turn = 0; // a newer command ends the loop of an older one

async function slice(from: Run, steps: number, pictures: number, until: Goal = {}) {
  const body = {
    ...experimentAt(from),
    ...until,
    steps: Math.min(steps, stepsToChange(from)),
    pictures,
  };
  const answer = await api.train(language.value, body);
  return { answer, after: advanced(from, answer) };
}

export function show(after: Run, answer: Trained) {
  batch(() => {
    run.value = after;
    shown.value = answer;
  });
}

export async function play() {
  const mine = ++turn;
  const isWanted = () => mine === turn && running.value;
  running.value = true;
  let [owed, stretch, last] = [1, 1, performance.now()];
  try {
    while (isWanted() && run.value && shown.value) {
      const [from, { steps_per_epoch, short_slice }, asked] = [
        run.value,
        shown.value,
        performance.now(),
      ];
      const wanted = PACES[pace.value];
      const perSecond = "steps" in wanted ? wanted.steps : wanted.epochs * steps_per_epoch;
      owed = Math.min(
        owed + (perSecond * Math.max(1, asked - last)) / 1000,
        Math.max(1, stretch * short_slice),
      );
      last = asked;
      if (owed >= 1) {
        const sliced = await patiently(
          () => slice(from, Math.floor(owed), LIVE_PIXELS, goal.value),
          isWanted,
        );
        if (!sliced || !isWanted() || run.value !== from) continue;
        show(sliced.after, sliced.answer);
        if (sliced.answer.reached) goal.value = {};
        if (sliced.answer.status === "diverged") running.value = false;
        else if (sliced.answer.reached) pause();
        owed -= sliced.answer.steps_done;
        // Long slices waste less on the way, but a busy server needs short ones to keep all moving.
        stretch = clamp(
          stretch * clamp(SLICE_MS / (performance.now() - asked), 0.7, 1.3),
          0.25,
          12,
        );
      }
      if (perSecond < Infinity) await sleep(asked + TICK_MS - performance.now());
    }
  } catch (error) {
    running.value = false;
    complain(error);
  }
}

export function halt() {
  turn++;
  running.value = false;
}

/** The run at exactly that step: replayed from a checkpoint, where it lies in the past. */
export async function replayed(original: Run, step: number, isWanted = () => true) {
  let from = { ...original, now: before(original, step) };
  while (true) {
    const { after, answer } = await waitFor(
      slice(from, Math.max(0, step - stepOf(from.now)), STILL_PIXELS),
    );
    if (stepOf(after.now) >= step || answer.status === "diverged" || !isWanted())
      return { after, answer };
    from = after;
  }
}

export async function goTo(step: number) {
  halt();
  const [mine, original] = [turn, run.value];
  if (!original) return;
  const isWanted = () => mine === turn && run.value === original;
  const { after, answer } = await replayed(original, step, isWanted);
  if (isWanted()) show(after, answer);
}

export const stepNow = () => (run.value ? stepOf(run.value.now) : 0);

export const pause = () => goTo(stepNow()).catch(complain);

let moves = Promise.resolve();

/** Each move waits for the one before, so quick clicks all count. */
function inTurn(move: () => Promise<void>) {
  running.value = false;
  moves = moves.then(move).catch(complain);
}

export function stepBy(count: () => number) {
  inTurn(() => goTo(stepNow() + count()));
}

/** Where the slider is held, while the picture catches up with it. */
export const dragged = signal<number | null>(null);

export function scrub(step: number) {
  const isUnderWay = dragged.value !== null;
  dragged.value = step;
  if (isUnderWay) return;
  inTurn(followSlider);
}

async function followSlider() {
  for (let done = null; done !== dragged.value && run.value && shown.value; ) {
    done = dragged.value;
    const target = Math.min(done ?? 0, stepOf(headOf(run.value)));
    const checkpoint = stepOf(before(run.value, target));
    await goTo(
      target - checkpoint > MOST_SLICES_REPLAYED * shown.value.short_slice ? checkpoint : target,
    ).catch(complain);
  }
  dragged.value = null;
}

/** Settings may change at any step. One that is refused leaves the run as it was. */
export async function adjust(settings: Partial<Settings>) {
  if (!run.value) return;
  await waitFor(slice(withSettings(run.value, settings), 0, 0));
  run.value = withSettings(run.value, settings);
  if (!running.value) await goTo(stepNow());
}

/** The place in a pass, and playing through it. This needs a trace, and no server. */
import { batch, computed, signal } from "@preact/signals";
import { clamp } from "../model/maths";
import { momentAt, nearestStep } from "../model/moment";
import type { Trace } from "../model/types";
import { speed } from "./preferences";

const MOTION_MS = 1000;
const READING_MS = 1100;

export type View = "diagram" | "matrices" | "blocks" | "values";

export const trace = signal<Trace | null>(null);
export const view = signal<View>("diagram");
/** A step's name outlives a change of rule, network or pace; its number would not. */
export const stepId = signal("inputs:0");
export const progress = signal(1);
export const playing = signal(false);
/** Predict, then reveal: while this is on, Next first shows a step with its results hidden. */
export const predicting = signal(false);
/** Playing stops here, where a lesson's scene ends. */
export const stopAt = signal<string | null>(null);
export const veiled = signal(false);

export const moment = computed(
  () =>
    trace.value &&
    momentAt(trace.value, nearestStep(trace.value.timeline, stepId.value), veiled.value),
);
export const isAtEnd = computed(() => moment.value?.step.kind === "result" && !veiled.value);

const stillness = matchMedia("(prefers-reduced-motion: reduce)");
let frame = 0;

/** Show a step, finished. */
export function seek(index: number) {
  pause();
  show(index, 1);
}

export function next() {
  playing.value = false;
  if (!moment.value || isAtEnd.value) return;
  if (veiled.value) animate(moment.value.index);
  else if (predicting.value) {
    seek(moment.value.index + 1);
    veiled.value = true;
  } else animate(moment.value.index + 1);
}

export function back() {
  if (moment.value) seek(moment.value.index - 1);
}

export function togglePlay() {
  if (playing.value) return pause();
  if (!moment.value) return;
  playing.value = true;
  animate(isAtEnd.value ? 0 : moment.value.index + Number(!veiled.value));
}

/** A pause lets the step's numbers appear, so that the still picture is never half a thought. */
export function pause() {
  cancelAnimationFrame(frame);
  batch(() => {
    playing.value = false;
    progress.value = 1;
  });
}

function show(index: number, part: number) {
  const timeline = trace.value?.timeline;
  if (!timeline) return;
  batch(() => {
    stepId.value = timeline[clamp(index, 0, timeline.length - 1)].id;
    veiled.value = false;
    progress.value = stillness.matches ? 1 : part;
  });
}

function animate(index: number) {
  cancelAnimationFrame(frame);
  show(index, 0);
  let [elapsed, last] = [0, performance.now()];
  frame = requestAnimationFrame(function tick(now) {
    elapsed += clamp(now - last, 0, 100) * speed.value;
    last = now;
    if (!stillness.matches) progress.value = Math.min(1, elapsed / MOTION_MS);
    if (elapsed < MOTION_MS + (playing.value ? READING_MS : 0)) frame = requestAnimationFrame(tick);
    else if (playing.value && moment.value && !isAtEnd.value && stepId.value !== stopAt.value)
      animate(moment.value.index + 1);
    else playing.value = false;
  });
}

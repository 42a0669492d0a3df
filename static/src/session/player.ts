/** The place in a pass, playing through it, and what is open beside it. It needs no server. */
import { batch, computed, type ReadonlySignal, signal } from "@preact/signals";
import { clamp, smooth } from "../model/maths";
import { nearestStep, type Position } from "../model/moment";
import type { Viewpoint } from "../model/types";
import { speed } from "../preferences";

const MOTION_MS = 1000;
const READING_MS = 1100;

export type Place = Pick<
  Viewpoint,
  "step" | "view" | "quantity" | "followed" | "predicting" | "answer_hidden"
>;

const stillness = matchMedia("(prefers-reduced-motion: reduce)");

export function createPlayer<At extends Position>(
  trace: ReadonlySignal<At["trace"] | null>,
  momentAt: (trace: At["trace"], index: number, answerHidden: boolean) => At,
) {
  const view = signal<Place["view"]>("diagram");
  /** A step's name outlives a change of rule, network or pace; its number would not. */
  const stepId = signal("inputs:0");
  const progress = signal(1);
  const playing = signal(false);
  /** Predict, then reveal: while this is on, Next first shows a step with its results hidden. */
  const predicting = signal(false);
  const answerHidden = signal(false);
  /** Playing stops here, where a lesson's scene ends. */
  const stopAt = signal<string | null>(null);
  /** The numbers that were asked about in turn. The last is the open one. */
  const trail = signal<string[]>([]);
  const openLayer = signal<number | null>(null);
  /** The layer and the unit whose error the comparison follows from rule to rule. */
  const followed = signal<number[] | null>(null);

  const moment = computed(
    () =>
      trace.value &&
      momentAt(trace.value, nearestStep(trace.value.timeline, stepId.value), answerHidden.value),
  );
  const isAtEnd = computed(
    () => moment.value?.step === trace.value?.timeline.at(-1) && !answerHidden.value,
  );
  let frame = 0;

  function inspect(ids: string[], layer: number | null = null) {
    batch(() => {
      [trail.value, openLayer.value] = [ids, layer];
    });
  }

  /** Show a step, finished. */
  function seek(index: number) {
    pause();
    show(index, 1);
  }

  function next() {
    playing.value = false;
    if (!moment.value || isAtEnd.value) return;
    if (answerHidden.value) animate(moment.value.index);
    else if (predicting.value) {
      seek(moment.value.index + 1);
      answerHidden.value = true;
    } else animate(moment.value.index + 1);
  }

  /** Undoes `next`, which takes two turns over a step that is predicted. */
  function back() {
    const index = moment.value?.index ?? 0;
    const hidesAgain = predicting.value && !answerHidden.value && index > 0;
    seek(hidesAgain ? index : index - 1);
    answerHidden.value = hidesAgain;
  }

  function togglePlay() {
    if (playing.value) return pause();
    if (!moment.value) return;
    playing.value = true;
    animate(isAtEnd.value ? 0 : moment.value.index + Number(!answerHidden.value));
  }

  /** A pause lets the step's numbers appear, so that the still picture is never half a thought. */
  function pause() {
    cancelAnimationFrame(frame);
    batch(() => {
      [playing.value, progress.value] = [false, 1];
    });
  }

  function show(index: number, part: number) {
    const timeline = trace.value?.timeline;
    if (!timeline) return;
    const { id } = timeline[clamp(index, 0, timeline.length - 1)];
    batch(() => {
      if (id !== stepId.value) inspect([]);
      [stepId.value, answerHidden.value] = [id, false];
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
      if (elapsed < MOTION_MS + (playing.value ? READING_MS : 0))
        frame = requestAnimationFrame(tick);
      else if (playing.value && moment.value && !isAtEnd.value && stepId.value !== stopAt.value)
        animate(moment.value.index + 1);
      else playing.value = false;
    });
  }

  const place = computed(
    (): Place => ({
      step: stepId.value,
      view: view.value,
      quantity: trail.value.at(-1) ?? null,
      followed: followed.value,
      predicting: predicting.value,
      answer_hidden: answerHidden.value,
    }),
  );

  /** The view, and whether to predict, stay as they are where `to` leaves them out. */
  function goTo(to: Partial<Place>) {
    pause();
    batch(() => {
      [stepId.value, view.value] = [to.step ?? "inputs:0", to.view ?? view.value];
      predicting.value = to.predicting ?? predicting.value;
      [answerHidden.value, followed.value] = [to.answer_hidden ?? false, to.followed ?? null];
      inspect(to.quantity ? [to.quantity] : []);
    });
  }

  return {
    ...{ view, progress, playing, predicting, answerHidden, stopAt, trail, openLayer, followed },
    ...{ moment, isAtEnd, place, goTo, seek, next, back, togglePlay, pause, inspect },
    closePanel: () => inspect([]),
    /** Values travel in the first part of a step, and its results appear as they arrive. */
    travelled: computed(() => smooth(clamp(progress.value / 0.75, 0, 1))),
    appeared: computed(() => clamp((progress.value - 0.6) / 0.3, 0, 1)),
  };
}

export type Player = ReturnType<typeof createPlayer<Position>>;

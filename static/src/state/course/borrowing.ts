/** Lessons and worked solutions use the explorer's own views. The user's work waits meanwhile. */
import { effect, type Signal, untracked } from "@preact/signals";
import { pause, stopAt, veiled } from "../player";
import { type Explorer, guest, page } from "../route";
import { isRace, plan, results, stopRace } from "../training/race";
import { goal, halt, pace, run, shown } from "../training/run";
import { description, isTuned, previous } from "../training/setup";
import { look, setAside } from "../workspace";

const TRAINING: Signal<unknown>[] = [
  run,
  shown,
  description,
  previous,
  isTuned,
  goal,
  pace,
  isRace,
  plan,
  results,
];

let bringBack: (() => Promise<void>) | null = null;
let returning = Promise.resolve();

function stopAll() {
  pause();
  halt();
  stopRace();
}

export async function borrow(explorer: Explorer) {
  await returning;
  stopAll();
  guest.value ??= explorer;
  if (bringBack) return;
  const [restore, training] = [setAside(), TRAINING.map((state) => state.value)];
  bringBack = () =>
    restore(() => {
      for (const [i, state] of TRAINING.entries()) state.value = training[i];
      [guest.value, stopAt.value, veiled.value] = [null, null, false];
    });
}

export function giveBack() {
  if (bringBack) {
    stopAll();
    returning = bringBack().then(() => look()); // the language may have changed
    bringBack = null;
  }
  return returning;
}

effect(() => {
  page.value;
  untracked(giveBack);
});

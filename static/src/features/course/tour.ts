/** Where the reader is in the lessons, and the clicker that leads through them. Each press waits
 * its turn, and Page Up takes back exactly the last Page Down. */

import { signal } from "@preact/signals";
import { api } from "../../api/client";
import { isOffline } from "../../hosting/hosting";
import { clamp } from "../../model/maths";
import type { Lesson } from "../../model/types";
import { language, shared } from "../../preferences";
import { navigate, page, settleAt } from "../../ui/route";
import { complain, waitFor } from "../../ui/status";
import { type OpenScene, openScene } from "./scene";
import { lessonNamed } from "./shelf";

export interface Visit {
  name: string;
  lesson: Lesson;
  lang: string;
  index: number;
  scene: OpenScene;
}

export const finished = shared<string[]>("lessons-finished", []);
/** The scene that was last seen, in each lesson that is under way. */
export const reached = shared<Record<string, number>>("lessons-reached", {});
export const visit = signal<Visit | null>(null);

let waysBack: (() => unknown)[] = [];
let queue: Promise<unknown> = Promise.resolve();

export const hasWayBack = () => waysBack.length > 0;

function inTurn(job: () => Promise<unknown>) {
  const turn = queue.then(() => page.peek() === "lessons" && job());
  queue = turn.catch(() => {});
  return waitFor(turn);
}

async function lessonOf(name: string) {
  const [known, lang] = [visit.peek(), language.peek()];
  const isKnown = known?.name === name && known.lang === lang;
  return { name, lang, lesson: isKnown ? known.lesson : await lessonNamed(name) };
}

async function opened(name: string, wanted: number): Promise<Visit> {
  const text = await lessonOf(name);
  const index = clamp(wanted, 0, text.lesson.scenes.length - 1);
  return { ...text, index, scene: await openScene(text.lesson.scenes[index]) };
}

function show(next: Visit | null) {
  if (page.peek() !== "lessons") return;
  visit.value = next;
  if (next) reached.update((places) => ({ ...places, [next.name]: next.index }));
}

function goTo(next: Visit | null) {
  show(next);
  if (page.peek() === "lessons") navigate("lessons", ...(next ? [next.name, next.index + 1] : []));
}

export function leave() {
  [visit.value, waysBack] = [null, []];
}

/** Follows the address. A scene stays whole until the next is ready, so no answer shows early. */
export const arriveAt = (address: () => string[]) =>
  inTurn(async () => {
    const [[name, number], present] = [address(), visit.peek()];
    if (!name) return present && leave();
    const wanted = number ? Number(number) - 1 || 0 : (reached.value[name] ?? 0);
    if (present?.name === name && present.index === wanted) {
      if (present.lang !== language.peek()) show({ ...present, ...(await lessonOf(name)) });
      return;
    }
    show(await opened(name, wanted));
    waysBack = [];
    if (address()[0] === name && !address()[1]) settleAt(name, (visit.peek()?.index ?? 0) + 1);
  });

/** The scene after or before, which may be in the course's next or last lesson. */
async function beside({ name, lesson, index }: Visit, way: 1 | -1): Promise<Visit | null> {
  if (lesson.scenes[index + way]) return opened(name, index + way);
  if (isOffline) return way > 0 ? opened(name, 0) : null;
  const names = (await api.lessons()).map(({ id }) => id);
  const other = names.includes(name) && names[names.indexOf(name) + way];
  return other ? opened(other, way > 0 ? 0 : Infinity) : null;
}

async function onwardFrom(from: Visit) {
  const next = await beside(from, 1);
  const [wasFinished, nextPlace] = [
    finished.value.includes(from.name),
    next && reached.value[next.name],
  ];
  waysBack.push(() => {
    if (!wasFinished) finished.update((names) => names.filter((name) => name !== from.name));
    if (next) reached.update((places) => ({ ...places, [next.name]: nextPlace ?? 0 }));
    goTo(from);
  });
  goTo(next);
  if (from.index === from.lesson.scenes.length - 1) {
    finished.update((names) => [...new Set([...names, from.name])]);
    reached.update(({ [from.name]: _, ...others }) => others);
  }
}

const onVisit = (act: (present: Visit) => Promise<unknown>) => () =>
  inTurn(async () => visit.peek() && act(visit.peek() as Visit)).catch(complain);

/** A button belongs to the scene that it was pressed in. */
const inScene = (act: (present: Visit) => Promise<unknown>) => (pressedIn: Visit) =>
  onVisit(async (present) => present.scene === pressedIn.scene && act(present))();

async function toEnd({ scene }: Visit) {
  for await (const back of scene.beats()) waysBack.push(back);
}

export const pageDown = onVisit(async (present) => {
  const back = await present.scene.advance();
  if (back) waysBack.push(back);
  else await onwardFrom(present);
});

export const pageUp = () =>
  inTurn(async () => {
    const [back, present] = [waysBack.at(-1), visit.peek()];
    if (back) {
      await back();
      return waysBack.pop();
    }
    // With nothing to take back, it goes where a Page Down would have come from.
    const earlier = present && !present.scene.stepBack() && (await beside(present, -1));
    if (!earlier) return;
    await toEnd(earlier);
    goTo(earlier);
  }).catch(complain);

export const showAnswer = inScene(toEnd);
export const nextScene = inScene(onwardFrom);

export const previousScene = inScene(async ({ name, index }) => {
  goTo(await opened(name, index - 1));
  waysBack = [];
});

export const restartScene = inScene(async ({ scene }) => {
  await scene.restart();
  waysBack = [];
});

/** The lesson in view, and the way through it. */
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { api, Refusal } from "../../api/client";
import { keepTablesIn } from "../../api/tables";
import { nearestStep } from "../../model/moment";
import { runFrom } from "../../model/run";
import type { LessonScene } from "../../model/types";
import { answerTo } from "../answers";
import { openAt } from "../exchange/opening";
import { back, moment, next, stopAt, veiled } from "../player";
import { language, remembered, t } from "../preferences";
import { guest, navigate, page, place } from "../route";
import { complain, waitFor } from "../status";
import { keep, kept } from "../storage";
import { isRace, type Plan, plan, results, startRace } from "../training/race";
import { goal, pace, play, running, stepNow } from "../training/run";
import { begin, previous, setup } from "../training/setup";
import { future, past, work } from "../workspace";
import { borrow, giveBack } from "./borrowing";
import { draftFile } from "./draft";

const LONG_RUN = 100; // epochs: a longer run is watched at a higher speed

const lessonName = computed(() => (page.value === "lessons" ? place.value[0] : undefined));
const received = signal(0);

export const course = answerTo(() =>
  page.value === "lessons" ? api.lessons(language.value) : null,
);
export const finished = remembered<string[]>("lessons-finished", []);

export const lesson = answerTo(() => {
  const [name, lang] = [lessonName.value, language.value, received.value];
  if (!name) return null;
  const file = name === "mine" ? untracked(draftFile) : name === "received" ? kept("lesson") : null;
  const asked = file
    ? Promise.resolve(file).then((json) => api.openLesson(lang, json))
    : api.lesson(lang, name);
  return asked.then((answer) => ({ ...answer, name }));
});

export const sceneIndex = computed(() =>
  Math.min(Math.max(0, Number(place.value[1]) - 1 || 0), (lesson.value?.scenes.length ?? 1) - 1),
);
/** Null while it is being opened. */
export const openedScene = signal<string | null>(null);
export const isAnswered = signal(false);

const wantedScene = computed(() =>
  lesson.value && lesson.value.name === lessonName.value
    ? `${lesson.value.name} ${sceneIndex.value} ${received.value}`
    : null,
);
const sceneNow = () => lesson.value?.scenes[sceneIndex.value];

let opening = Promise.resolve();

effect(() => {
  const wanted = wantedScene.value;
  if (!lessonName.value) untracked(() => openedScene.value && leave());
  else if (wanted) untracked(restartScene);
});

function leave() {
  openedScene.value = null;
  opening = opening.then(giveBack);
}

export function restartScene() {
  const [wanted, scene] = [wantedScene.value, sceneNow()];
  opening = opening
    .then(async () => {
      if (!scene || wanted !== wantedScene.value) return;
      await borrow(scene.viewpoint.page);
      await openScene(scene);
      batch(() => {
        [guest.value, openedScene.value, isAnswered.value] = [scene.viewpoint.page, wanted, false];
      });
      if (page.value !== "lessons") await giveBack();
    })
    .catch(complain);
  waitFor(opening);
}

async function openScene({ experiment, viewpoint, until, predict, epochs, race }: LessonScene) {
  if (viewpoint.page !== "train") {
    await openAt(experiment, viewpoint);
    [past.value, future.value, veiled.value, stopAt.value] = [[], [], predict, until];
    return;
  }
  await begin(runFrom(experiment));
  [previous.value, results.value, isRace.value] = [null, null, race !== null];
  [goal.value, pace.value] = [
    { until_epoch: epochs },
    (epochs ?? 0) > LONG_RUN ? "fast" : "epochs",
  ];
  if (race) plan.value = race as Plan;
}

export function toScene(index: number) {
  const { name, scenes } = lesson.value ?? { name: "", scenes: [] };
  if (index >= 0 && index < scenes.length) return navigate("lessons", name, index + 1);
  if (index < 0) return;
  finished.value = [...new Set([...finished.value, name])];
  const names = course.value?.map(({ id }) => id) ?? [];
  const following = names.includes(name) && names[names.indexOf(name) + 1];
  navigate("lessons", ...(following ? [following, 1] : []));
}

export function reveal() {
  if (veiled.value) next();
  isAnswered.value = true;
}

const stepsAfter = (id: string) =>
  moment.value ? moment.value.index - nearestStep(moment.value.trace.timeline, id) : 0;

/** One button leads through a scene: its steps or its run, then its answer, then the next scene. */
export function clickOn() {
  const scene = sceneNow();
  if (!scene || openedScene.value !== wantedScene.value) return;
  const isFresh = scene.viewpoint.page === "train" && !isAnswered.value;
  if (veiled.value && scene.predict) reveal();
  else if (veiled.value || (scene.until && stepsAfter(scene.until) < 0)) next();
  else if (isFresh && scene.race && !results.value && setup.value) startRace(setup.value);
  else if (isFresh && scene.epochs && !running.value && !stepNow()) play();
  else if (scene.answer && !isAnswered.value) reveal();
  else toScene(sceneIndex.value + 1);
}

export function clickBack() {
  const scene = sceneNow();
  if (scene?.until && stepsAfter(scene.viewpoint.step) > 0) back();
  else toScene(sceneIndex.value - 1);
}

/** A teacher's lesson, from a file or a link. It is checked before it replaces anything. */
export async function receiveLesson(file: Blob) {
  const text = await file.text();
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    throw new Refusal(t("ui.lesson.damaged"), "not_json");
  }
  await waitFor(api.openLesson(language.value, json));
  await Promise.all([keepTablesIn(text), keep("lesson", json)]);
  batch(() => {
    received.value++;
    navigate("lessons", "received", 1);
  });
}

const hasCollapse = computed(() => openedScene.value !== null && sceneNow()?.tool === "collapse");
export const collapsed = answerTo(() =>
  hasCollapse.value && work.value ? api.collapse(language.value, work.value.experiment) : null,
);

export const calculated = signal({ sizes: [5, 6, 6, 8, 4], samples: 3 });
export const shapes = answerTo(() =>
  sceneNow()?.tool === "shapes" ? api.shapes(language.value, calculated.value) : null,
);

export const foldings = signal(4);
export const depthFigures = answerTo(() =>
  ["tent", "parity"].includes(sceneNow()?.tool ?? "")
    ? api.depth(language.value, { depth: foldings.value })
    : null,
);

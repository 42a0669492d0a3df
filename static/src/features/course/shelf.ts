/** The teacher's own lesson, and the lessons that were received. All tabs share them. */

import { api } from "../../api/client";
import { keepTablesIn } from "../../api/tables";
import { Refusal } from "../../api/transport";
import { isEqual } from "../../model/equality";
import { reverted } from "../../model/merging";
import type { Lesson, LessonScene, Problem, Schemas, Viewed } from "../../model/types";
import { t } from "../../preferences";
import { fileText, forALink, VERSION } from "../../session/files";
import { own } from "../../session/own";
import type { Session } from "../../session/session";
import { newId } from "../../session/store";
import { downloadJson } from "../../ui/download";
import { navigate } from "../../ui/route";
import { tell, warn } from "../../ui/status";

const FORMAT = "backprop-explorer-lesson";

type Captioned = Viewed &
  Pick<LessonScene, "title" | "text" | "task" | "answer" | "predict"> &
  Partial<Pick<LessonScene, "problem">>;
export type DraftScene = Captioned & { id: string };

interface Shelf {
  title: string;
  scenes: DraftScene[];
  received: { id: string; file: { title: string | Record<string, string>; scenes: unknown[] } }[];
}

export const shelf = own.history.part<Shelf, null>({
  name: "shelf",
  first: async () => ({ title: "", scenes: [], received: [] }),
  ask: async (value) => ({ value, answer: null }),
  reveal: () => navigate("lessons"),
  reverted: (before, after, present) => ({
    title: present.title === after.title ? before.title : present.title,
    scenes: reverted(before.scenes, after.scenes, present.scenes),
    received: reverted(before.received, after.received, present.received),
  }),
});

export const isOnTheShelf = (name = "") => name === "mine" || name.startsWith("received");

export const changeShelf = (change: (present: Shelf) => Partial<Shelf>, typing?: string) =>
  shelf.change((present) => ({ ...present, ...change(present) }), { typing });

async function stored(): Promise<Shelf> {
  await shelf.open();
  return shelf.shown.peek()?.value as Shelf;
}

async function addScenes(added: Captioned[], title = "") {
  await changeShelf((present) => ({
    title: present.title || title,
    scenes: [...present.scenes, ...added.map((scene) => ({ ...scene, id: newId() }))],
  }));
  tell(t("ui.draft.added", { count: (await stored()).scenes.length }));
}

export function collectScene({ snapshot, page, playerInView }: Session) {
  const { viewpoint, ...opened } = snapshot() as Viewed;
  const { answer_hidden: predict = false, ...rest } = viewpoint;
  const title =
    page.value === "step" || page.value === "graph"
      ? (playerInView.value.moment.value?.step.title ?? "")
      : t(opened.race ? "ui.race" : `ui.page.${page.value}`);
  return addScenes([
    { ...opened, viewpoint: rest, title, text: "", task: "", answer: "", predict },
  ]);
}

/** All who follow a lesson see the same numbers, which its words may quote. */
export function addProblemScene(own: Schemas["OwnProblem"], { title }: Problem) {
  const { experiment, graph, ...problem } = own;
  const { notation, samples_as } = own;
  const viewed = graph
    ? { graph, viewpoint: { page: "graph" } }
    : { experiment, viewpoint: { notation, samples_as } };
  const captions = { title: own.title || title, text: "", task: "", answer: "", predict: false };
  return addScenes([
    { ...(viewed as Viewed), ...captions, problem: { ...problem, varied: false } },
  ]);
}

export const copyIntoDraft = ({ scenes, title }: Lesson) => addScenes(scenes, title);

async function draft() {
  const { title, scenes } = await stored();
  return {
    title: title || t("ui.draft"),
    // A scene that names no notation was captioned when there was only one.
    scenes: scenes.map(({ id: _, ...scene }) => ({
      ...scene,
      viewpoint: { notation: "error" as const, samples_as: "columns" as const, ...scene.viewpoint },
    })),
  };
}

export async function draftLinkText() {
  const { title, scenes } = await draft();
  return fileText(FORMAT, { title, scenes: scenes.map(forALink) });
}

export const saveDraft = async () =>
  downloadJson("lesson.json", await fileText(FORMAT, await draft()));

/** The lesson at `#lessons/<name>`: the course's, the teacher's own or a received one. */
export async function lessonNamed(name: string): Promise<Lesson> {
  if (!isOnTheShelf(name)) return api.lesson(name);
  const file =
    name === "mine"
      ? { format: FORMAT, version: VERSION, ...(await draft()) }
      : (await stored()).received.find(({ id }) => id === name)?.file;
  if (!file?.scenes.length) throw new Refusal(t("ui.lesson.elsewhere"), "unknown_lesson");
  return api.openLesson(file);
}

/** From a file or a link. It is checked before it is kept. */
export async function receiveLesson(text: string) {
  let file: Shelf["received"][number]["file"];
  try {
    file = JSON.parse(text);
  } catch {
    throw new Refusal(t("ui.lesson.damaged"), "not_json");
  }
  const { notes } = await api.openLesson(file);
  await keepTablesIn(text);
  const known = (await stored()).received.find((lesson) => isEqual(lesson.file, file));
  const id = known?.id ?? `received-${newId()}`;
  if (!known) await changeShelf(({ received }) => ({ received: [...received, { id, file }] }));
  navigate("lessons", id, 1);
  notes.forEach(warn);
}

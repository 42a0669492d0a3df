/** The teacher's own lesson: states of the explorer, collected as scenes. */
import { signal } from "@preact/signals";
import { jsonWithTables } from "../../api/tables";
import type { Experiment, Lesson, Viewpoint } from "../../model/types";
import { download, experimentInView, fitting, viewpointNow } from "../exchange/saving";
import { moment } from "../player";
import { t } from "../preferences";
import { inView } from "../route";
import { tell } from "../status";
import { keep, kept } from "../storage";

export interface DraftScene {
  title: string;
  text: string;
  task: string;
  answer: string;
  predict: boolean;
  experiment: Experiment;
  viewpoint: Partial<Viewpoint>;
}
type Draft = { title: string; scenes: DraftScene[] };

export const draft = signal<Draft>({ title: "", scenes: [] });

let writing = Promise.resolve();

/** Each change starts from what is stored, since another tab may have added a scene. */
export function changeDraft(change: (present: Draft) => Partial<Draft> = () => ({})) {
  writing = writing.then(async () => {
    const present = (await kept<Draft>("draft")) ?? draft.value;
    draft.value = { ...present, ...change(present) };
    await keep("draft", draft.value);
  });
  return writing;
}

export async function collectScene() {
  const isTraining = inView.value === "train";
  const title =
    inView.value === "step" ? (moment.value?.step.title ?? "") : t(`ui.page.${inView.value}`);
  const viewpoint = (isTraining ? { page: "train" } : viewpointNow()) as Viewpoint;
  const scene = {
    title,
    text: "",
    task: "",
    answer: "",
    predict: false,
    experiment: experimentInView(),
    viewpoint,
  };
  await changeDraft(({ scenes }) => ({ scenes: [...scenes, scene] }));
  tell(t("ui.draft.added", { count: draft.value.scenes.length }));
}

export async function copyIntoDraft(lesson: Lesson) {
  await changeDraft(({ title, scenes }) => ({
    title: title || lesson.title,
    scenes: [...scenes, ...lesson.scenes],
  }));
  tell(t("ui.draft.added", { count: draft.value.scenes.length }));
}

export async function draftFile() {
  await changeDraft();
  return {
    format: "backprop-explorer-lesson",
    version: 1,
    title: draft.value.title || t("ui.draft"),
    scenes: draft.value.scenes,
  };
}

export const draftFragment = async () => fitting(await jsonWithTables(await draftFile()));

export const saveDraft = async () =>
  download(
    "lesson.json",
    new Blob([await jsonWithTables(await draftFile())], { type: "application/json" }),
  );

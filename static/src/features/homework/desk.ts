/** The homework that is being set, and all that this browser has handed out or received. */
import { api, type Paper } from "../../api/client";
import { hosting } from "../../hosting/hosting";
import { reverted } from "../../model/merging";
import type { Homework, ProblemName, Schemas } from "../../model/types";
import { shared, usualNotation } from "../../preferences";
import { own } from "../../session/own";
import { newId } from "../../session/store";
import { downloadJson, save } from "../../ui/download";
import { navigate } from "../../ui/route";

export const FORMAT = "backprop-explorer-homework";
const MOST_KEPT = 200;

export const settings = shared<{
  seed: number;
  sheets: number;
  kinds: string[];
  title?: string;
  shows_marks?: boolean;
}>("homework", { seed: 1, sheets: 30, kinds: ["forward", "ratio", "output", "hidden"] });

interface Desk {
  problems: { id: string; problem: Schemas["OwnProblem"] }[];
  /** The latest first. */
  homeworks: Homework[];
}

const EMPTY: Desk = { problems: [], homeworks: [] };

export const desk = own.history.part<Desk, null>({
  name: "desk",
  first: async () => EMPTY,
  ask: async (value) => ({ value, answer: null }),
  reveal: () => navigate("practice", "homework"),
  reverted: (before, after, present) => ({
    problems: reverted(before.problems, after.problems, present.problems),
    homeworks: reverted(before.homeworks, after.homeworks, present.homeworks),
  }),
});

export async function onTheDesk(): Promise<Desk> {
  await desk.open();
  const { problems, homeworks } = desk.shown.peek()?.value ?? EMPTY;
  return { problems, homeworks: [...(hosting?.homeworks ?? []), ...homeworks] };
}

export const changeDesk = (change: (present: Desk) => Partial<Desk>) =>
  desk.change((present) => ({ ...present, ...change(present) }));

export const addProblem = (problem: Schemas["OwnProblem"]) =>
  changeDesk(({ problems }) => ({ problems: [...problems, { id: newId(), problem }] }));

/** As it is set now. Null while it has no problem. */
export async function draft(): Promise<Schemas["Homework"] | null> {
  const { sheets: _, kinds, ...chosen } = settings.value;
  const problems = (await onTheDesk()).problems.map(({ problem }) => problem);
  if (!kinds.length && !problems.length) return null;
  return { ...chosen, ...usualNotation.value, kinds: kinds as ProblemName[], problems };
}

/** It is checked, and kept: its hand-ins can then be marked whatever is set after it. */
export async function kept(file: string): Promise<Homework> {
  const homework = await api.openHomework(new Blob([file]));
  await desk.change(
    ({ homeworks, ...rest }) => ({
      ...rest,
      homeworks: [homework, ...homeworks.filter(({ id }) => id !== homework.id)].slice(
        0,
        MOST_KEPT,
      ),
    }),
    { isUndoable: false },
  );
  return homework;
}

export const issue = async (homework?: Schemas["Homework"]) =>
  kept(JSON.stringify({ format: FORMAT, seed: 0, kinds: [], ...(homework ?? (await draft())) }));

export async function receiveHomework(file: string) {
  navigate("practice", "work", (await kept(file)).id);
}

export const saveHomework = (homework: Homework) =>
  downloadJson(`homework-${homework.id}.json`, JSON.stringify(homework));

export const getPaper = async (paper: Paper) =>
  save(await api.paper(paper, { ...(await issue()), sheets: settings.value.sheets }));

/** What Share means under Practice: the homework in view, or one that holds the problem in view. */
export function homeworkAt([where, id]: string[]): (() => Promise<Homework>) | null {
  if (!["homework", "work", "own"].includes(where)) return null;
  return async () => {
    const { problems, homeworks } = await onTheDesk();
    const problem = problems.find((one) => one.id === id)?.problem;
    const alone = problem && {
      seed: 1,
      title: problem.title,
      problems: [problem],
      shows_marks: true,
    };
    return homeworks.find((one) => one.id === id) ?? issue(alone);
  };
}

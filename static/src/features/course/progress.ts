/** The learner's answers to each problem, and what is solved. All tabs add to the same record. */

import { signal } from "@preact/signals";
import { api } from "../../api/client";
import { parse } from "../../model/quantity";
import type { Experiment, Opened, ProblemName, Schemas } from "../../model/types";
import { recalled, shared } from "../../preferences";
import { isEmbedded } from "../../ui/route";

type Answers = Record<string, string>;

interface Progress {
  /** The problem that was last worked on. */
  seed: number;
  answers: Record<number, Answers>;
  solved: number[];
}

/** Version 1 kept only the answers to each kind's last problem. */
const earlier = Object.entries(
  recalled<Record<string, Omit<Progress, "answers"> & { answers: Answers }>>("practice") ?? {},
).map(([kind, old]) => [kind, { ...old, answers: { [old.seed]: old.answers } }]);

const progress = shared<Record<string, Progress>>("problems", Object.fromEntries(earlier));

const NONE: Progress = { seed: 1, answers: {}, solved: [] };

export const progressIn = (kind: string) => progress.value[kind] ?? NONE;

/** Where a notation makes a blank another question, it keeps an answer of its own. */
function keyOf({ kind, samples_as, blanks }: Schemas["Problem"], label: string) {
  const isDerivative = blanks.some((blank) => blank.label === label && /^da:/.test(blank.quantity));
  return isDerivative || (kind === "shapes" && samples_as === "rows") ? `${label}'` : label;
}

export function answersTo(problem: Schemas["Problem"]): Answers {
  const kept = progressIn(problem.kind).answers[problem.seed] ?? {};
  return Object.fromEntries(
    problem.blanks.map(({ label }) => [label, kept[keyOf(problem, label)] ?? ""]),
  );
}

function note(
  { kind, seed }: Schemas["Problem"],
  change: (present: Progress) => Partial<Progress>,
) {
  progress.update(({ [kind]: present = NONE, ...others }) => ({
    ...others,
    [kind]: { ...present, seed, ...change(present) },
  }));
}

export const answer = (problem: Schemas["Problem"], label: string, text: string) =>
  note(problem, ({ answers }) => ({
    answers: {
      ...answers,
      [problem.seed]: { ...answers[problem.seed], [keyOf(problem, label)]: text },
    },
  }));

/** Each mark comes with the text that it was given for. */
export type Marks = Record<string, Schemas["Mark"] & { text: string }>;

export async function check(problem: Schemas["Problem"]): Promise<Marks> {
  const [{ kind, seed, notation, samples_as }, answers] = [problem, answersTo(problem)];
  const { marks, score, total } = await api.mark({
    kind: kind as ProblemName,
    seed,
    notation,
    samples_as,
    answers,
  });
  if (score === total) note(problem, ({ solved }) => ({ solved: [...new Set([...solved, seed])] }));
  return Object.fromEntries(
    marks.map((mark) => [mark.label, { ...mark, text: answers[mark.label] ?? "" }]),
  );
}

export const solutionIsOpen = signal(false);

/** It gets an entry in the browser's history, so that Back returns to the problem. */
export function openSolution() {
  if (solutionIsOpen.peek()) return;
  if (!isEmbedded) history.pushState("solution", "");
  solutionIsOpen.value = true;
  scrollTo(0, 0);
}

export function closeSolution() {
  if (solutionIsOpen.peek() && history.state === "solution") history.back();
  solutionIsOpen.value = false;
}

export function leaveSolution() {
  solutionIsOpen.value = false;
}
addEventListener("popstate", leaveSolution);

/** Where the worked solution finds a blank, or else its start. */
export function solutionAt(
  { experiment, kind }: Schemas["Problem"],
  blank?: Schemas["Blank"],
): Opened {
  const isShapes = kind === "shapes";
  const sample = blank?.quantity.startsWith("dz:") ? parse(blank.quantity).column : 0;
  return {
    experiment: experiment as Experiment,
    viewpoint: {
      step: blank?.step,
      view: isShapes ? "matrices" : "diagram",
      by: isShapes ? "layer" : "unit",
      sample,
      quantity: isShapes ? null : blank?.quantity,
    },
  };
}

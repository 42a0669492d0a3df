/** The learner's answers to each problem, and what is solved. All tabs add to the same record. */

import type { Answers, Problem } from "../../model/types";
import { recalled, shared } from "../../preferences";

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
function keyOf({ kind, samples_as, blanks }: Problem, label: string) {
  const isDerivative = blanks.some((blank) => blank.label === label && /^da:/.test(blank.quantity));
  return isDerivative || (kind === "shapes" && samples_as === "rows") ? `${label}'` : label;
}

function answersTo(problem: Problem): Answers {
  const kept = progressIn(`${problem.kind}`).answers[problem.seed] ?? {};
  return Object.fromEntries(
    problem.blanks.map(({ label }) => [label, kept[keyOf(problem, label)] ?? ""]),
  );
}

function note({ kind, seed }: Problem, change: (present: Progress) => Partial<Progress>) {
  progress.update(({ [`${kind}`]: present = NONE, ...rest }) => ({
    ...rest,
    [`${kind}`]: { ...present, seed, ...change(present) },
  }));
}

const answer = (problem: Problem, label: string, text: string) =>
  note(problem, ({ answers }) => ({
    answers: {
      ...answers,
      [problem.seed]: { ...answers[problem.seed], [keyOf(problem, label)]: text },
    },
  }));

const markSolved = (problem: Problem) =>
  note(problem, ({ solved }) => ({ solved: [...new Set([...solved, problem.seed])] }));

/** Where the answers to a problem are kept. */
export interface Notebook {
  answersTo(problem: Problem): Answers;
  answer(problem: Problem, label: string, text: string): void;
  markSolved?(problem: Problem): void;
}

export const ofItsKind: Notebook = { answersTo, answer, markSolved };

const others = shared<Record<string, Answers>>("own-problems", {});

/** For a problem that a teacher made. Its numbers are its name, so other ones start afresh. */
export const byItsNumbers: Notebook = {
  answersTo: (problem) => others.value[nameOf(problem)] ?? {},
  answer(problem, label, text) {
    const name = nameOf(problem);
    others.update((all) => ({ ...all, [name]: { ...all[name], [label]: text } }));
  },
};

const nameOf = ({ given, blanks, operations }: Problem) =>
  [...given.map(({ text }) => text), ...blanks.map(({ quantity }) => quantity)]
    .concat(operations.map(({ code }) => code))
    .join(" ");

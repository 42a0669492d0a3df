import type { ComponentProps } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { api } from "../../api/client";
import type { Blank, Problem, ProblemRequest } from "../../model/types";
import { language, t } from "../../preferences";
import { InSession, inView } from "../../session/context";
import { createSession } from "../../session/session";
import { complain } from "../../ui/status";
import { Pending, useAnswer } from "../../ui/useAnswer";
import { Solution } from "../course/Solution";
import { leaveSolution, openSolution, solutionAt, solutionIsOpen } from "../course/workedSolution";
import { ProblemView, useChecked } from "./ProblemView";
import { byItsNumbers, ofItsKind } from "./progress";

type Props = Pick<ComponentProps<typeof ProblemView>, "kicker" | "actions" | "children"> & {
  request: ProblemRequest;
};

/** How the answers to a problem outside any homework are read and kept. */
export function answering(problem: Problem) {
  const notebook = problem.kind ? ofItsKind : byItsNumbers;
  return {
    problem,
    answers: notebook.answersTo(problem),
    onAnswer: (label: string, text: string) => notebook.answer(problem, label, text),
    onSolved: () => notebook.markSolved?.(problem),
  };
}

/** A problem's own session holds its worked solution, which is also what File exports. */
export function ProblemPage(props: Props) {
  const [session] = useState(createSession);
  const checked = useChecked();
  const asked = useAnswer(async () => {
    const problem = await api.problem(props.request);
    if (!session.snapshot()) await session.open(solutionAt(problem));
    return problem;
  }, [language.value]);
  useLayoutEffect(() => leaveSolution, []);
  const problem = asked.answer;
  if (!problem) return <Pending on={asked} />;

  const showSolution = (blank?: Blank) =>
    session.open(solutionAt(problem, blank)).then(() => {
      if (inView.peek() === session) openSolution();
    }, complain);
  return solutionIsOpen.value ? (
    <Solution session={session} back={t("ui.practice.back")}>
      <b>{t("ui.practice.solution")}</b>
    </Solution>
  ) : (
    <InSession session={session}>
      <ProblemView {...props} {...answering(problem)} {...{ showSolution, checked }} />
    </InSession>
  );
}

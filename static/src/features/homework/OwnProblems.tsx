/** The teacher's own problems: the list in the homework, and one of them as a student sees it. */
import { useState } from "preact/hooks";
import { Refusal } from "../../api/transport";
import { recipeOf } from "../../model/run";
import type { Experiment } from "../../model/types";
import { t } from "../../preferences";
import { own } from "../../session/own";
import { IconButton } from "../../ui/controls";
import { attempt } from "../../ui/status";
import { Pending, useAnswer } from "../../ui/useAnswer";
import { startMaking } from "../practice/making";
import { ProblemPage } from "../practice/ProblemPage";
import { changeDesk, desk, onTheDesk, settings } from "./desk";

async function makeFrom(page: "step" | "graph") {
  await (page === "step" ? own.stepper : own.graph).open();
  own.go(page);
  startMaking(own);
}

export function OwnProblems() {
  const problems = desk.shown.value?.value.problems ?? [];
  const remove = (id: string) =>
    changeDesk((present) => ({ problems: present.problems.filter((one) => one.id !== id) }));
  return (
    <>
      <ol class="course listed">
        {problems.map(({ id, problem: { title, blanks = [], experiment, varied } }, i) => (
          <li key={id}>
            <a href={`#practice/own/${id}`}>
              <span class="count">{settings.value.kinds.length + i + 1}</span>
              <b>{title || t("practice.own")}</b>
              <span class="hint">
                {experiment
                  ? recipeOf(experiment as Experiment).sizes.join("-")
                  : t("ui.page.graph")}
                {" · "}
                {t("ui.homework.blanks", { count: blanks.length })}
                {" · "}
                {t(varied ? "ui.homework.varied" : "ui.homework.same")}
              </span>
            </a>
            <IconButton
              icon="close"
              label={t("ui.homework.remove_problem")}
              onClick={() => remove(id)}
            />
          </li>
        ))}
      </ol>
      <div class="controls">
        {(["step", "graph"] as const).map((page) => (
          <button type="button" key={page} onClick={() => attempt(makeFrom(page))}>
            {t(`ui.homework.own.${page}`)}
          </button>
        ))}
      </div>
    </>
  );
}

export function OwnProblem({ id }: { id: string }) {
  const [seed, setSeed] = useState(1);
  const found = useAnswer(async () => {
    const entry = (await onTheDesk()).problems.find((one) => one.id === id);
    if (!entry) throw new Refusal(t("ui.homework.elsewhere"), "unknown_problem");
    return entry.problem;
  }, []);
  const problem = found.answer;
  if (!problem) return <Pending on={found} />;
  return (
    <ProblemPage
      key={seed}
      request={{ ...problem, seed }}
      kicker={t("ui.homework.as_student")}
      actions={() =>
        problem.varied && (
          <button type="button" onClick={() => setSeed(seed + 1)}>
            {t("ui.homework.other_numbers")}
          </button>
        )
      }
    >
      <a href="#practice/homework">{t("ui.homework.back")}</a>
    </ProblemPage>
  );
}

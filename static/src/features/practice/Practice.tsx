import { useLayoutEffect } from "preact/hooks";
import { api } from "../../api/client";
import { hosting } from "../../hosting/hosting";
import type { ProblemName } from "../../model/types";
import { language, t, usualNotation } from "../../preferences";
import { UsualNotationChoice } from "../../ui/NotationChoice";
import { reveal } from "../../ui/reveal";
import { navigate, place, settleAt } from "../../ui/route";
import { Pending, useAnswer } from "../../ui/useAnswer";
import { FindBug } from "../course/FindBug";
import { solutionIsOpen } from "../course/workedSolution";
import { Assignment } from "../homework/Assignment";
import { onTheDesk } from "../homework/desk";
import { HomeworkPage } from "../homework/HomeworkPage";
import { OwnProblem } from "../homework/OwnProblems";
import { papersOf } from "../homework/papers";
import { ProblemPage } from "./ProblemPage";
import { progressIn } from "./progress";

export function Practice() {
  const [kind = "forward", name] = place.value;
  const kinds = useAnswer(() => api.problemKinds(), [language.value]);
  const homeworks = useAnswer(onTheDesk, [kind]).answer?.homeworks ?? [];
  const isSet = (id: string) => hosting?.homeworks?.some((one) => one.id === id);
  const toDo = homeworks.filter(
    ({ id }, i) =>
      homeworks.findIndex((one) => one.id === id) === i && (isSet(id) || papersOf(id).length),
  );
  useLayoutEffect(() => {
    const chosen = document.querySelector(".kinds [aria-current=page]");
    reveal(chosen);
  }, [kind, kinds.answer]);
  if (kind === "work") return <Assignment key={name} id={name} />;
  const entries = [
    ...toDo.map(({ id, title }) => ({
      kind: `work/${id}`,
      title: `✎ ${title || t("homework.heading")}`,
    })),
    // Homework has a list of the kinds too, to choose from.
    ...(kind === "homework"
      ? [{ kind: "forward", title: t("ui.practice.problems") }]
      : (kinds.answer ?? [])),
    { kind: "check", title: t("ui.bug") },
    { kind: "homework", title: t("ui.homework") },
  ];
  return (
    <>
      {!solutionIsOpen.value && (
        <nav class="toolbar kinds" aria-label={t("ui.homework.kinds")}>
          {entries.map(({ kind: name, title }) => (
            <a key={name} href={`#practice/${name}`} aria-current={name === kind && "page"}>
              {title}
              {progressIn(name).solved.length > 0 && <b> ✓{progressIn(name).solved.length}</b>}
            </a>
          ))}
        </nav>
      )}
      {kind === "check" ? (
        <FindBug />
      ) : kind === "own" ? (
        <OwnProblem key={name} id={name} />
      ) : kind !== "homework" ? (
        <BuiltIn kind={kind as ProblemName} number={name} />
      ) : kinds.answer ? (
        <HomeworkPage kinds={kinds.answer} />
      ) : (
        <Pending on={kinds} />
      )}
    </>
  );
}

function BuiltIn({ kind, number }: { kind: ProblemName; number: string }) {
  const seed = /^\d{1,15}$/.test(number) ? Number(number) : progressIn(kind).seed;
  // The address names the problem, so that work in another tab cannot swap it.
  useLayoutEffect(() => {
    if (number !== `${seed}`) settleAt(kind, seed);
  }, [place.value]);
  const another = () => navigate("practice", kind, Math.max(seed, ...progressIn(kind).solved) + 1);
  return (
    <ProblemPage
      key={`${kind} ${seed} ${Object.values(usualNotation.value)}`}
      request={{ kind, seed, ...usualNotation.value }}
      kicker={t("ui.practice.number", { seed })}
      actions={(isSolved) => (
        <button type="button" class={isSolved ? "primary" : ""} onClick={another}>
          {t("ui.practice.another")}
        </button>
      )}
    >
      <div class="controls of-network">
        <UsualNotationChoice />
      </div>
    </ProblemPage>
  );
}

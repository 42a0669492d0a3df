/** Homework as a student works it: who they are, the problems, and handing in. */
import { useEffect, useState } from "preact/hooks";
import { api } from "../../api/client";
import { Refusal } from "../../api/transport";
import type { Homework, Problem } from "../../model/types";
import { language, t } from "../../preferences";
import { navigate, place } from "../../ui/route";
import { attempt } from "../../ui/status";
import { Pending, useAnswer } from "../../ui/useAnswer";
import { ProblemView } from "../practice/ProblemView";
import { desk, onTheDesk } from "./desk";
import { HandIn, Who } from "./HandIn";
import {
  begin,
  keepInThisTab,
  lastSheetOf,
  leave,
  type Paper,
  paperOf,
  papersOf,
  write,
} from "./papers";

export function Assignment({ id }: { id: string }) {
  const [sheet, setSheet] = useState(() => lastSheetOf(id));
  useEffect(() => {
    if (sheet) keepInThisTab(id, sheet);
  }, [sheet]);
  const found = useAnswer(async () => {
    const homework = (await onTheDesk()).homeworks.find((one) => one.id === id);
    if (!homework) throw new Refusal(t("ui.homework.elsewhere"), "unknown_homework");
    return homework;
  }, [desk.shown.value]);
  const [homework, paper] = [found.answer, paperOf(id, sheet)];
  if (!homework) return <Pending on={found} />;
  if (!paper) return <Start homework={homework} onBegun={setSheet} />;
  function onLeave() {
    leave(id);
    setSheet(null);
  }
  return <Problems key={sheet} {...{ homework, paper, onLeave }} />;
}

function Start({ homework, onBegun }: { homework: Homework; onBegun(sheet: number): void }) {
  const [who, setWho] = useState({ name: "", number: "" });
  async function start() {
    const { sheet } = await api.sheet({ homework, number: who.number });
    onBegun(begin(homework.id, { name: who.name.trim(), number: who.number.trim(), sheet }));
  }
  const count = homework.kinds.length + homework.problems.length;
  return (
    <main class="contents-page begin">
      <form
        class="card"
        onSubmit={(event) => {
          event.preventDefault();
          attempt(start());
        }}
      >
        <p class="kicker">{t("ui.homework.problems", { count })}</p>
        <h2>{homework.title || t("homework.heading")}</h2>
        <p class="sentence">{t("ui.work.about")}</p>
        <Who who={who} onChange={(change) => setWho({ ...who, ...change })} />
        <button type="submit" class="primary">
          {t("ui.work.begin")}
        </button>
        {papersOf(homework.id).length > 0 && <p class="hint">{t("ui.work.earlier")}</p>}
        {papersOf(homework.id).map((paper) => (
          <button
            type="button"
            key={paper.sheet}
            onClick={() => onBegun(begin(homework.id, paper))}
          >
            {t("ui.work.go_on", { name: paper.name, number: paper.number })}
          </button>
        ))}
      </form>
    </main>
  );
}

function Problems({
  homework,
  paper,
  onLeave,
}: {
  homework: Homework;
  paper: Paper;
  onLeave(): void;
}) {
  const [{ id, kinds, notation, samples_as }, { sheet }] = [homework, paper];
  const [isHandingIn, setHandingIn] = useState(false);
  const asked = useAnswer(() => api.sheet({ homework, sheet }), [language.value]);
  const problems = asked.answer?.problems;
  if (!problems) return <Pending on={asked} />;

  const n = problems[Number(place.value[2]) - 1] ? Number(place.value[2]) : 1;
  const [problem, isLast] = [problems[n - 1], n === problems.length];
  const answersTo = ({ blanks }: Problem, number: number) =>
    Object.fromEntries(blanks.map(({ label }) => [label, paper.answers[number + label] ?? ""]));
  const origin = kinds[n - 1]
    ? { kind: kinds[n - 1], notation, samples_as }
    : homework.problems[n - 1 - kinds.length];
  function turnTo(number: number) {
    navigate("practice", "work", id, number);
    scrollTo(0, 0);
  }
  return (
    <>
      <div class="toolbar assignment">
        <b>{homework.title || t("homework.heading")}</b>
        <nav class="chips" aria-label={t("ui.homework")}>
          {problems.map((one, i) => {
            const filled = Object.values(answersTo(one, i + 1)).filter((text) => text.trim());
            return (
              <button
                type="button"
                key={i}
                aria-pressed={i + 1 === n}
                title={one.title}
                onClick={() => turnTo(i + 1)}
              >
                <b>{i + 1}</b>
                <span class="filled">
                  {t(filled.length === one.blanks.length ? "ui.work.filled" : "ui.work.left", {
                    count: one.blanks.length - filled.length,
                  })}
                </span>
              </button>
            );
          })}
        </nav>
        <button type="button" onClick={() => setHandingIn(true)}>
          {t("ui.work.hand_in")}
        </button>
      </div>
      <ProblemView
        key={n}
        problem={problem}
        kicker={t("ui.work.problem", { number: n, count: problems.length })}
        answers={answersTo(problem, n)}
        onAnswer={(label, text) =>
          write(id, sheet, ({ answers }) => ({ answers: { ...answers, [n + label]: text } }))
        }
        request={homework.shows_marks ? { ...origin, seed: problem.seed } : undefined}
        actions={(isSolved) => (
          <button
            type="button"
            class={isSolved || !homework.shows_marks ? "primary" : ""}
            onClick={() => (isLast ? setHandingIn(true) : turnTo(n + 1))}
          >
            {t(isLast ? "ui.work.hand_in" : "ui.work.next")}
          </button>
        )}
      >
        <p class="hint">
          {paper.name} {paper.number} ·{" "}
          <button type="button" class="link" onClick={onLeave}>
            {t("ui.work.leave")}
          </button>
        </p>
      </ProblemView>
      {isHandingIn && <HandIn {...{ homework, paper }} onClose={() => setHandingIn(false)} />}
    </>
  );
}

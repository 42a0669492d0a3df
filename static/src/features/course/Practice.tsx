import { useLayoutEffect, useState } from "preact/hooks";
import { api } from "../../api/client";
import type { ProblemName, Schemas } from "../../model/types";
import { language, t, usualNotation } from "../../preferences";
import { InSession, inView } from "../../session/context";
import { createSession } from "../../session/session";
import { Note } from "../../ui/controls";
import { NotationChoice } from "../../ui/NotationChoice";
import { navigate, place, settleAt } from "../../ui/route";
import { attempt, complain } from "../../ui/status";
import { Tex } from "../../ui/Tex";
import { Pending, useAnswer } from "../../ui/useAnswer";
import { FindBug } from "./FindBug";
import { Homework } from "./Homework";
import { ProblemDiagram } from "./ProblemDiagram";
import type { Marks } from "./progress";
import {
  answersTo,
  check,
  leaveSolution,
  openSolution,
  progressIn,
  solutionAt,
  solutionIsOpen,
} from "./progress";
import { Solution } from "./Solution";

export function Practice() {
  const [kind = "forward", number] = place.value;
  const kinds = useAnswer(() => api.problemKinds(), [language.value]);
  const seed = /^\d{1,15}$/.test(number) ? Number(number) : progressIn(kind).seed;
  // The address names the problem, so that work in another tab cannot swap it.
  useLayoutEffect(() => {
    if (kind !== "homework" && kind !== "check" && number !== `${seed}`) settleAt(kind, seed);
  }, [place.value]);
  useLayoutEffect(() => {
    const chosen = document.querySelector(".kinds [aria-current=page]");
    chosen?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [kind, kinds.answer]);
  const entries = [
    ...(kinds.answer ?? []),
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
      ) : kind !== "homework" ? (
        <ProblemPage
          key={`${kind} ${seed} ${Object.values(usualNotation.value)}`}
          kind={kind}
          seed={seed}
        />
      ) : kinds.answer ? (
        <Homework kinds={kinds.answer} />
      ) : (
        <Pending on={kinds} />
      )}
    </>
  );
}

/** A problem's own session holds its worked solution, which is also what File exports. */
function ProblemPage({ kind, seed }: { kind: string; seed: number }) {
  const [session] = useState(createSession);
  const [checked, setChecked] = useState<Marks>({});
  const asked = useAnswer(async () => {
    const problem = await api.problem({ kind: kind as ProblemName, seed, ...usualNotation.value });
    if (!session.stepper.work.peek()) await session.open(solutionAt(problem));
    return problem;
  }, [language.value]);
  useLayoutEffect(() => leaveSolution, []);
  const problem = asked.answer;
  if (!problem) return <Pending on={asked} />;

  if (solutionIsOpen.value) {
    return (
      <Solution session={session} back={t("ui.practice.back")}>
        <b>{t("ui.practice.solution")}</b>
      </Solution>
    );
  }
  const showSolution = (blank?: Schemas["Blank"]) =>
    session.open(solutionAt(problem, blank)).then(() => {
      if (inView.peek() === session) openSolution();
    }, complain);
  // A mark does not outlive the answer that it was about.
  const marks = Object.fromEntries(
    Object.entries(checked).filter(
      ([label, { text }]) => text === (answersTo(problem)[label] ?? ""),
    ),
  );
  return (
    <InSession session={session}>
      <Sheet
        {...{ problem, marks, showSolution }}
        onCheck={() => check(problem).then(setChecked)}
      />
    </InSession>
  );
}

interface Marked {
  problem: Schemas["Problem"];
  marks: Marks;
  showSolution(blank?: Schemas["Blank"]): void;
}

function Sheet({ problem, marks, showSolution, onCheck }: Marked & { onCheck(): Promise<void> }) {
  const another = () =>
    navigate(
      "practice",
      problem.kind,
      Math.max(problem.seed, ...progressIn(problem.kind).solved) + 1,
    );
  const right = problem.blanks.filter(({ label }) => marks[label]?.verdict === "right").length;
  const missed = problem.blanks.filter(
    ({ label }) => marks[label] && !["right", "empty"].includes(marks[label].verdict),
  );
  const isSolved = right === problem.blanks.length;
  // One mistake spoils every later answer, so it is told once, at its first.
  const groups = [...Map.groupBy(missed, ({ label }) => marks[label].message).values()];
  return (
    <main class="practice">
      <form
        class="contents"
        onSubmit={(event) => {
          event.preventDefault();
          attempt(onCheck()).then(() =>
            document.querySelector(".verdicts")?.scrollIntoView({ block: "nearest" }),
          );
        }}
      >
        <section class="card stage" aria-label={t("ui.stage")}>
          {problem.given.length > 0 && <p class="hint phone-only">{t("ui.practice.swipe")}</p>}
          <ProblemDiagram problem={problem} marks={marks} />
        </section>
        <section class="card panel">
          <header>
            <p class="kicker">{t("ui.practice.number", { seed: problem.seed })}</p>
            <h2>{problem.title}</h2>
            <p class="sentence">{problem.text}</p>
          </header>
          <div class="controls">
            <button type="submit" class={isSolved ? "" : "primary"}>
              {t("ui.practice.check")}
            </button>
            <button type="button" class={isSolved ? "primary" : ""} onClick={another}>
              {t("ui.practice.another")}
            </button>
          </div>
          <div class="verdicts" aria-live="polite">
            {Object.keys(marks).length > 0 && (
              <Note icon={isSolved ? "check" : undefined}>
                {t(isSolved ? "ui.practice.solved" : "ui.practice.score", {
                  right,
                  total: problem.blanks.length,
                })}
              </Note>
            )}
            {groups.map((blanks) => (
              <Miss key={blanks[0].label} {...{ marks, blanks, showSolution }} />
            ))}
          </div>
          <p class="hint">
            {t(problem.decimals ? "ui.practice.typing" : "ui.practice.typing.shapes")}
          </p>
          <button type="button" class="link" onClick={() => showSolution()}>
            {t("ui.practice.solution")}
          </button>
          <div class="controls">
            <NotationChoice
              value={usualNotation.value}
              onChange={(chosen) => (usualNotation.value = chosen)}
            />
          </div>
        </section>
      </form>
    </main>
  );
}

/** What went wrong; on request a hint; and then the way to that step of the solution. */
function Miss({
  marks,
  showSolution,
  blanks: [first, ...later],
}: Omit<Marked, "problem"> & { blanks: Schemas["Blank"][] }) {
  const [isHinted, setHinted] = useState(false);
  const { message, hint } = marks[first.label];
  return (
    <div class="miss">
      <p>
        <b>({first.label})</b> <Tex source={first.symbol} /> {message}
      </p>
      {later.length > 0 && (
        <p class="hint">
          {t("ui.practice.also", { labels: later.map(({ label }) => `(${label})`).join(" ") })}
        </p>
      )}
      {isHinted && <Note>{hint}</Note>}
      {hint && (
        <button
          type="button"
          class="link"
          onClick={() => (isHinted ? showSolution(first) : setHinted(true))}
        >
          {t(isHinted ? "ui.practice.step" : "ui.practice.hint")}
        </button>
      )}
    </div>
  );
}

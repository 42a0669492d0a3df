import { useState } from "preact/hooks";
import type { Moment } from "../../model/moment";
import type { Schemas } from "../../model/types";
import { giveBack } from "../../state/course/borrowing";
import {
  another,
  check,
  kind,
  kinds,
  marks,
  problem,
  progress,
  showSolution,
} from "../../state/course/practice";
import { t } from "../../state/preferences";
import { guest } from "../../state/route";
import { complain } from "../../state/status";
import type { Work } from "../../state/workspace";
import { Note } from "../common/controls";
import { Icon } from "../common/Icon";
import { Tex } from "../common/Tex";
import { EXPLORERS } from "../explorers";
import { Homework } from "./Homework";
import { ProblemDiagram } from "./ProblemDiagram";

export function Practice({ moment, work }: { moment: Moment; work: Work }) {
  if (guest.value) {
    const Explorer = EXPLORERS[guest.value];
    return (
      <div class="solution">
        <div class="toolbar">
          <button type="button" class="primary" onClick={giveBack}>
            <Icon name="back" />
            {t("ui.practice.back")}
          </button>
          <b>{t("ui.practice.solution")}</b>
        </div>
        <Explorer moment={moment} work={work} />
      </div>
    );
  }
  const entries = [...(kinds.value ?? []), { kind: "homework", title: t("ui.homework") }];
  return (
    <>
      <nav class="toolbar kinds" aria-label={t("ui.homework.kinds")}>
        {entries.map(({ kind: name, title }) => (
          <a key={name} href={`#practice/${name}`} aria-current={name === kind.value && "page"}>
            {title}
            {progress.value[name]?.solved.length > 0 && (
              <b> ✓{progress.value[name].solved.length}</b>
            )}
          </a>
        ))}
      </nav>
      {kind.value === "homework" ? (
        <Homework />
      ) : problem.value ? (
        <Sheet problem={problem.value} />
      ) : (
        <main class="blank" />
      )}
    </>
  );
}

function Sheet({ problem }: { problem: Schemas["Problem"] }) {
  const right = problem.blanks.filter(
    ({ label }) => marks.value[label]?.verdict === "right",
  ).length;
  const missed = problem.blanks.filter(
    ({ label }) => marks.value[label] && !["right", "empty"].includes(marks.value[label].verdict),
  );
  const isSolved = right === problem.blanks.length;
  // One mistake spoils every later answer, so it is told once, at its first.
  const groups = [...Map.groupBy(missed, ({ label }) => marks.value[label].message).values()];
  return (
    <main class="practice">
      <form
        class="contents"
        onSubmit={(event) => {
          event.preventDefault();
          check().then(
            () => document.querySelector(".verdicts")?.scrollIntoView({ block: "nearest" }),
            complain,
          );
        }}
      >
        <section class="card stage" aria-label={t("ui.stage")}>
          {problem.given.length > 0 && <p class="hint phone-only">{t("ui.practice.swipe")}</p>}
          <ProblemDiagram problem={problem} />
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
            {Object.keys(marks.value).length > 0 && (
              <Note icon={isSolved ? "check" : undefined}>
                {t(isSolved ? "ui.practice.solved" : "ui.practice.score", {
                  right,
                  total: problem.blanks.length,
                })}
              </Note>
            )}
            {groups.map((blanks) => (
              <Miss key={blanks[0].label} problem={problem} blanks={blanks} />
            ))}
          </div>
          <p class="hint">
            {t(problem.decimals ? "ui.practice.typing" : "ui.practice.typing.shapes")}
          </p>
          <button type="button" class="link" onClick={() => showSolution(problem)}>
            {t("ui.practice.solution")}
          </button>
        </section>
      </form>
    </main>
  );
}

/** What went wrong; on request a hint; and then the way to that step of the solution. */
function Miss({
  problem,
  blanks: [first, ...later],
}: {
  problem: Schemas["Problem"];
  blanks: Schemas["Blank"][];
}) {
  const [isHinted, setHinted] = useState(false);
  const { message, hint } = marks.value[first.label];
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
          onClick={() => (isHinted ? showSolution(problem, first) : setHinted(true))}
        >
          {t(isHinted ? "ui.practice.step" : "ui.practice.hint")}
        </button>
      )}
    </div>
  );
}

/** A problem with its words, and the marks for its answers once they have been checked. */

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { api } from "../../api/client";
import type { Answers, Blank, Problem, ProblemRequest } from "../../model/types";
import { t } from "../../preferences";
import { Note } from "../../ui/controls";
import { reveal } from "../../ui/reveal";
import { attempt } from "../../ui/status";
import { Formulas, Tex } from "../../ui/Tex";
import { ProblemDiagram } from "./ProblemDiagram";
import { AttemptContext, type Marks } from "./Slots";

export const useChecked = () => useState<{ marks: Marks; answers: Answers } | null>(null);

interface Props {
  problem: Problem;
  answers: Answers;
  onAnswer(label: string, text: string): void;
  kicker?: string;
  /** What it is marked as. Left out, it cannot be checked. */
  request?: ProblemRequest;
  /** Given where the marks are to outlast this view. */
  checked?: ReturnType<typeof useChecked>;
  onSolved?(): void;
  showSolution?(blank?: Blank): void;
  /** Beside Check. */
  actions?(isSolved: boolean): ComponentChildren;
  children?: ComponentChildren;
}

export function ProblemView(props: Props) {
  const { problem, answers, onAnswer, kicker, request, showSolution } = props;
  const own = useChecked();
  const [checked, setChecked] = props.checked ?? own;

  async function check(asked: ProblemRequest) {
    const { marks } = await api.mark({ ...asked, answers });
    setChecked({ marks: Object.fromEntries(marks.map((mark) => [mark.label, mark])), answers });
    if (marks.every(({ verdict }) => verdict === "right")) props.onSolved?.();
  }

  // A mark does not outlive the answer that it was about; one that was carried, any answer.
  const isSame = (label: string) => (checked?.answers[label] ?? "") === (answers[label] ?? "");
  const areAllSame = problem.blanks.every(({ label }) => isSame(label));
  const marks = Object.fromEntries(
    Object.entries(checked?.marks ?? {}).filter(([label, { verdict }]) =>
      verdict === "carried" ? areAllSame : isSame(label),
    ),
  );
  const isSolved = problem.blanks.every(({ label }) => marks[label]?.verdict === "right");
  return (
    <main class={`practice ${problem.graph ? "about-graph" : ""}`}>
      <form
        class="contents"
        onSubmit={(event) => {
          event.preventDefault();
          if (request)
            attempt(check(request)).then(() => reveal(document.querySelector(".verdicts")));
        }}
      >
        <section class="card stage" aria-label={t("ui.stage")}>
          <AttemptContext.Provider value={{ problem, answers, marks, onAnswer }}>
            <ProblemDiagram problem={problem} />
          </AttemptContext.Provider>
        </section>
        <section class="card panel">
          <header>
            {kicker && <p class="kicker">{kicker}</p>}
            <h2>{problem.title}</h2>
            <p class="sentence">{problem.text}</p>
          </header>
          <div class="controls">
            {request && (
              <button type="submit" class={isSolved ? "" : "primary"}>
                {t("ui.practice.check")}
              </button>
            )}
            {props.actions?.(isSolved)}
          </div>
          <Verdicts {...{ problem, marks, isSolved, showSolution }} />
          <p class="hint">
            {t(problem.decimals ? "ui.practice.typing" : "ui.practice.typing.shapes")}
          </p>
          {showSolution && (
            <button type="button" class="link" onClick={() => showSolution()}>
              {t("ui.practice.solution")}
            </button>
          )}
          {props.children}
        </section>
      </form>
    </main>
  );
}

type Marked = Pick<Props, "showSolution"> & { marks: Marks };

function Verdicts({
  problem: { blanks },
  isSolved,
  ...marked
}: Marked & { problem: Problem; isSolved: boolean }) {
  const { marks } = marked;
  const having = (...verdicts: string[]) =>
    blanks.filter(({ label }) => verdicts.includes(marks[label]?.verdict));
  const missed = [...having("wrong", "rough", "unreadable"), ...having("carried")];
  const messages = [...new Set(missed.map(({ label }) => marks[label].message))];
  const score = { right: having("right", "carried").length, total: blanks.length };
  return (
    <div class="verdicts" aria-live="polite">
      {Object.keys(marks).length > 0 && (
        <Note icon={isSolved ? "check" : undefined}>
          {t(isSolved ? "ui.practice.solved" : "ui.practice.score", score)}
        </Note>
      )}
      {messages.map((message) => {
        const alike = missed.filter(({ label }) => marks[label].message === message);
        return <Miss key={alike[0].label} {...marked} blanks={alike} />;
      })}
    </div>
  );
}

/** What went wrong; on request a hint; and then the way to that step of the solution. */
function Miss({ marks, showSolution, blanks: [first, ...later] }: Marked & { blanks: Blank[] }) {
  const [isHinted, setHinted] = useState(false);
  const { message, hint, formula } = marks[first.label];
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
      {hint && isHinted && <Note>{hint}</Note>}
      {formula && isHinted && <Formulas lines={[formula]} />}
      {hint && (showSolution || !isHinted) && (
        <button
          type="button"
          class="link"
          onClick={() => (isHinted ? showSolution?.(first) : setHinted(true))}
        >
          {t(isHinted ? "ui.practice.step" : "ui.practice.hint")}
        </button>
      )}
    </div>
  );
}

/** Where hand-ins are dropped, and their marks. */
import { useEffect, useState } from "preact/hooks";
import type { Blank, Problem, Schemas, Viewed } from "../../model/types";
import { language, t } from "../../preferences";
import { Findings, Note } from "../../ui/controls";
import { download } from "../../ui/download";
import { FilePicker } from "../../ui/FilePicker";
import { attempt } from "../../ui/status";
import { Tex } from "../../ui/Tex";
import { Failure, useAnswer } from "../../ui/useAnswer";
import { solutionAt } from "../course/workedSolution";
import {
  type ClassMarks,
  classMarks,
  markAgain,
  markFiles,
  marking,
  openStudent,
  problemsOf,
} from "./classMarks";

const [MOST_WARNINGS, HARDEST] = [5, 5];
const EARNING = ["right", "carried"];

interface Props {
  showStep(viewed: Viewed, caption: string): Promise<void>;
}
type WithMarks = Props & { marks: ClassMarks };

export function Marking({ showStep }: Props) {
  const [marks, progress] = [classMarks.value, marking.value];
  const add = (files: File[]) => attempt(markFiles(files, { isMore: true }));
  const [pasted, setPasted] = useState("");
  useEffect(() => {
    attempt(markAgain());
  }, [language.value]);
  return (
    <section class="card">
      <h2>{t("ui.homework.mark")}</h2>
      <p class="hint">{t("ui.homework.mark.about")}</p>
      <div class="controls">
        <FilePicker
          label={t(marks ? "ui.homework.upload.anew" : "ui.homework.upload")}
          onFiles={(files) => attempt(markFiles(files))}
        />
        {marks && <FilePicker label={t("ui.homework.upload.more")} onFiles={add} />}
        {marks && marks.students.length > 0 && (
          <button
            type="button"
            class="primary"
            onClick={() =>
              download("marks.csv", new Blob([marks.spreadsheet], { type: "text/csv" }))
            }
          >
            {t("ui.homework.save")}
          </button>
        )}
      </div>
      <textarea
        rows={1}
        aria-label={t("ui.homework.paste")}
        placeholder={t("ui.homework.paste")}
        value={pasted}
        onInput={({ currentTarget }) => setPasted(currentTarget.value)}
      />
      {pasted.trim() && (
        <button
          type="button"
          onClick={() =>
            attempt(
              markFiles([new File([pasted], t("ui.homework.pasted"))], { isMore: true }).then(() =>
                setPasted(""),
              ),
            )
          }
        >
          {t("ui.homework.mark_pasted")}
        </button>
      )}
      {progress && (
        <label class="progress">
          <progress {...(progress.total && { value: progress.done, max: progress.total })} />
          {progress.total ? t("ui.homework.progress", progress) : t("ui.working")}
        </label>
      )}
      {marks && <Warnings messages={marks.warnings} />}
      {marks?.students.length === 0 && <Note>{t("ui.homework.none_yet")}</Note>}
      {marks && marks.students.length > 0 && <Results marks={marks} showStep={showStep} />}
    </section>
  );
}

const Warnings = ({ messages }: { messages: string[] }) => (
  <>
    <Findings messages={messages.slice(0, MOST_WARNINGS)} most={MOST_WARNINGS} />
    {messages.length > MOST_WARNINGS && (
      <details>
        <summary>{t("ui.more_findings", { count: messages.length - MOST_WARNINGS })}</summary>
        <Findings messages={messages.slice(MOST_WARNINGS)} most={Infinity} />
      </details>
    )}
  </>
);

function Results({ marks, showStep }: WithMarks) {
  const { students, common_mistakes, homework } = marks;
  const counted = students.filter(({ is_replaced }) => !is_replaced);
  const mean = counted.reduce((sum, { score }) => sum + score, 0) / counted.length;
  const facts = { count: counted.length, mean: mean.toFixed(1), total: students[0].total };
  return (
    <>
      <p>
        <b>{homework.title || t("homework.heading")}</b> · {t("ui.homework.summary", facts)}
      </p>
      <Hardest marks={marks} showStep={showStep} />
      {common_mistakes.length > 0 && (
        <div class="rows">
          <h3>{t("ui.homework.common")}</h3>
          {common_mistakes.map(({ title, students }) => (
            <p key={title}>
              <span>{title}</span>
              <b>{students}</b>
            </p>
          ))}
        </div>
      )}
      <div class="rows students">
        <h3>{t("ui.homework.students")}</h3>
        {students.map(({ name, note, sheet, score, total }, i) => [
          <button
            type="button"
            key={i}
            aria-expanded={openStudent.value === i}
            onClick={() => (openStudent.value = openStudent.value === i ? null : i)}
          >
            <span>
              {name || `${t("homework.sheet")} ${sheet}`} <small class="hint">{note}</small>
            </span>
            <b>
              {score} / {total}
            </b>
          </button>,
          openStudent.value === i && <Blanks key="open" {...{ marks, showStep }} student={i} />,
        ])}
      </div>
    </>
  );
}

/** 2c is the third blank of the second problem. */
const placeOf = (heading: string) =>
  [Number.parseInt(heading, 10) - 1, heading.charCodeAt(heading.length - 1) - 97] as const;

function Hardest({ marks, showStep }: WithMarks) {
  const problems = useAnswer(() => problemsOf(marks, 0), [marks]).answer;
  const hardest = Object.entries(marks.missed)
    .filter(([, count]) => count > 0)
    .sort(([, a], [, b]) => b - a)
    .slice(0, HARDEST);

  /** With the numbers of somebody who missed it, but not their name: this may be on a projector. */
  async function show(heading: string) {
    const [n, k] = placeOf(heading);
    const student = marks.students.findIndex(
      (s) => ![...EARNING, "empty"].includes(s.problems[n].marks[k].verdict),
    );
    const problem = (await problemsOf(marks, student))[n];
    await showStep(solutionAt(problem, problem.blanks[k]), `${heading} · ${problem.title}`);
  }

  return (
    hardest.length > 0 && (
      <div class="rows hardest">
        <h3>{t("ui.homework.hardest")}</h3>
        {hardest.map(([heading, count]) => {
          const [n, k] = placeOf(heading);
          const blank = problems?.[n]?.blanks[k];
          return (
            <button type="button" key={heading} onClick={() => attempt(show(heading))}>
              <i>{heading}</i>
              {blank && <Tex source={blank.symbol} />}
              <span>{blank?.name}</span>
              <b>{count}</b>
            </button>
          );
        })}
      </div>
    )
  );
}

function verdictOf({ verdict, mistakes, message }: Schemas["Mark"]) {
  if (verdict === "right") return "✓";
  const isTold = mistakes.length > 0 || verdict === "rough" || verdict === "unreadable";
  return isTold ? `✗ ${message}` : t(`ui.homework.${verdict}`);
}

function Blanks({ marks, student, showStep }: WithMarks & { student: number }) {
  const asked = useAnswer(() => problemsOf(marks, student), [marks, student]);
  const { name, problems, columns, source, sheet } = marks.students[student];
  const show = (problem: Problem, blank: Blank, heading: string) =>
    attempt(showStep(solutionAt(problem, blank), `${name} · ${heading}`));
  const about = [...Object.values(columns).filter((text) => !name.includes(text)), source];
  return (
    <div class="blanks-of">
      <Failure of={asked} />
      <p class="hint">{[...about, `${t("homework.sheet")} ${sheet}`].join(" · ")}</p>
      <table>
        <thead>
          <tr>
            {(["blank", "written", "right", "verdict"] as const).map((column) => (
              <th key={column}>{t(`ui.homework.column.${column}`)}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {problems.flatMap(({ marks: ofProblem }, n) =>
            ofProblem.map((mark, k) => {
              const { label, written, answer, verdict } = mark;
              const [problem, heading] = [asked.answer?.[n], `${n + 1}${label}`];
              const blank = problem?.blanks[k];
              return (
                <tr key={heading} class={EARNING.includes(verdict) ? "" : "missed"}>
                  <th>
                    <button
                      type="button"
                      class="link"
                      title={t("ui.practice.step")}
                      onClick={() => problem && blank && show(problem, blank, heading)}
                    >
                      {heading}
                    </button>{" "}
                    {blank && <Tex source={blank.symbol} />}
                  </th>
                  <td>{written.replace(/^-/, "−")}</td>
                  <td>
                    {answer}
                    {blank && problem.decimals > 0 && (
                      <small> ±{blank.tolerance.toFixed(problem.decimals)}</small>
                    )}
                  </td>
                  <td>{verdictOf(mark)}</td>
                </tr>
              );
            }),
          )}
        </tbody>
      </table>
    </div>
  );
}

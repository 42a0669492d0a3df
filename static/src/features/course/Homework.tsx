import type { Schemas } from "../../model/types";
import { t, usualNotation } from "../../preferences";
import { Findings, Note } from "../../ui/controls";
import { Entry, wholeNumber } from "../../ui/Entry";
import { FilePicker } from "../../ui/FilePicker";
import { NotationChoice } from "../../ui/NotationChoice";
import { attempt } from "../../ui/status";
import { classMarks, getPaper, homework, markTable, saveMarks } from "./classMarks";

const MOST_WARNINGS = 5;

export function Homework({ kinds }: { kinds: Schemas["ProblemKind"][] }) {
  const chosen = homework.value;

  function toggle(kind: string) {
    const kept = kinds
      .map((one) => one.kind)
      .filter((name) => chosen.kinds.includes(name) !== (name === kind));
    if (kept.length) homework.update((present) => ({ ...present, kinds: kept }));
  }

  const marks = classMarks.value?.marks;
  return (
    <main class="contents-page">
      <section class="card">
        <h2>{t("ui.homework.make")}</h2>
        <p class="hint">{t("ui.homework.about")}</p>
        <div class="controls">
          {(["seed", "sheets"] as const).map((name) => (
            <div class="field" key={name}>
              <span>{t(`ui.homework.${name}`)}</span>
              <Entry
                label={t(`ui.homework.${name}`)}
                text={`${chosen[name]}`}
                submit={async (text) =>
                  homework.update((present) => ({
                    ...present,
                    [name]: wholeNumber(text, Number(name === "sheets")),
                  }))
                }
              />
            </div>
          ))}
        </div>
        <fieldset class="chips" aria-label={t("ui.homework.kinds")}>
          {kinds.map(({ kind, title }) => (
            <button
              type="button"
              key={kind}
              aria-pressed={chosen.kinds.includes(kind)}
              onClick={() => toggle(kind)}
            >
              {title}
            </button>
          ))}
        </fieldset>
        <div class="controls">
          <NotationChoice
            value={usualNotation.value}
            onChange={(chosen) => (usualNotation.value = chosen)}
          />
        </div>
        <div class="controls">
          {(["worksheets", "key", "table"] as const).map((paper) => (
            <button type="button" key={paper} onClick={() => attempt(getPaper(paper))}>
              {t(`ui.homework.${paper}`)}
            </button>
          ))}
        </div>
        <Note>{t("ui.homework.no_exam")}</Note>
      </section>
      <section class="card">
        <h2>{t("ui.homework.mark")}</h2>
        <p class="hint">{t("ui.homework.mark.about")}</p>
        <div class="controls">
          <FilePicker label={t("ui.homework.upload")} onFile={(file) => attempt(markTable(file))} />
          {marks && (
            <button type="button" onClick={() => attempt(saveMarks())}>
              {t("ui.homework.save")}
            </button>
          )}
        </div>
        <Findings messages={marks?.warnings ?? []} most={MOST_WARNINGS} />
        {marks && (
          <>
            <div class="rows">
              <h3>{t("ui.homework.common")}</h3>
              {marks.common_mistakes.map(({ title, students }) => (
                <p key={title}>
                  <span>{title}</span>
                  <b>{students}</b>
                </p>
              ))}
            </div>
            <div class="rows">
              <h3>{t("homework.score")}</h3>
              {marks.students.map(({ name, sheet, score, total }, i) => (
                <p key={i}>
                  <span>
                    {name} ({t("homework.sheet")} {sheet})
                  </span>
                  <b>
                    {score} / {total}
                  </b>
                </p>
              ))}
            </div>
          </>
        )}
      </section>
    </main>
  );
}

import { useLayoutEffect, useState } from "preact/hooks";
import type { Homework, Schemas, Viewed } from "../../model/types";
import { t } from "../../preferences";
import { sharing } from "../../session/files";
import { own } from "../../session/own";
import { createSession } from "../../session/session";
import { UndoRedo } from "../../session/UndoRedo";
import { IconButton, Note, Toggle } from "../../ui/controls";
import { Entry, wholeNumber } from "../../ui/Entry";
import { UsualNotationChoice } from "../../ui/NotationChoice";
import { attempt } from "../../ui/status";
import { useAnswer } from "../../ui/useAnswer";
import { Solution } from "../course/Solution";
import { leaveSolution, openSolution, solutionIsOpen } from "../course/workedSolution";
import { changeDesk, desk, getPaper, issue, saveHomework, settings } from "./desk";
import { Marking } from "./Marking";
import { OwnProblems } from "./OwnProblems";

export function HomeworkPage({ kinds }: { kinds: Schemas["ProblemKind"][] }) {
  const [session] = useState(createSession);
  const [whose, setWhose] = useState("");
  useAnswer(desk.open, []);
  useLayoutEffect(() => leaveSolution, []);

  async function showStep(viewed: Viewed, caption: string) {
    await session.open(viewed);
    setWhose(caption);
    openSolution();
  }

  if (solutionIsOpen.value)
    return (
      <Solution session={session} back={t("ui.homework.back_to_marks")}>
        <b>{whose}</b>
      </Solution>
    );
  const homeworks = desk.shown.value?.value.homeworks ?? [];
  return (
    <main class="contents-page homework">
      <Setting kinds={kinds} />
      <div class="cards">
        <Marking showStep={showStep} />
        {homeworks.length > 0 && <Kept homeworks={homeworks} />}
      </div>
    </main>
  );
}

function Setting({ kinds }: { kinds: Schemas["ProblemKind"][] }) {
  const chosen = settings.value;
  const set = (change: Partial<typeof chosen>) =>
    settings.update((present) => ({ ...present, ...change }));
  const toggle = (kind: string) =>
    set({
      kinds: kinds
        .map((one) => one.kind)
        .filter((name) => chosen.kinds.includes(name) !== (name === kind)),
    });
  const number = (name: "seed" | "sheets") => (
    <div class="field whole">
      <span>{t(`ui.homework.${name}`)}</span>
      <Entry
        label={t(`ui.homework.${name}`)}
        text={`${chosen[name]}`}
        submit={async (text) => set({ [name]: wholeNumber(text, Number(name === "sheets")) })}
      />
    </div>
  );
  return (
    <section class="card">
      <div class="panel-bar">
        <h2>{t("ui.homework.make")}</h2>
        <UndoRedo history={own.history} />
      </div>
      <div class="controls">
        <label class="field entry wide">
          <span>{t("ui.homework.title")}</span>
          <input
            maxLength={200}
            value={chosen.title ?? ""}
            onInput={({ currentTarget }) => set({ title: currentTarget.value })}
          />
        </label>
        {number("seed")}
      </div>
      <p class="hint">{t("ui.homework.about")}</p>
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
        <UsualNotationChoice />
      </div>
      <OwnProblems />
      <h3>{t("ui.homework.on_screen")}</h3>
      <Toggle
        label={t("ui.homework.shows_marks")}
        value={chosen.shows_marks ?? false}
        onChange={(shows_marks) => set({ shows_marks })}
      />
      <div class="controls">
        <button type="button" class="primary" onClick={() => (sharing.value = "view")}>
          {t("ui.homework.share")}
        </button>
        <button type="button" onClick={() => attempt(issue().then(saveHomework))}>
          {t("ui.homework.save_file")}
        </button>
      </div>
      <h3>{t("ui.homework.on_paper")}</h3>
      <div class="controls">
        {number("sheets")}
        {(["worksheets", "key", "table"] as const).map((paper) => (
          <button type="button" key={paper} onClick={() => attempt(getPaper(paper))}>
            {t(`ui.homework.${paper}`)}
          </button>
        ))}
      </div>
      <Note>{t("ui.homework.no_exam")}</Note>
    </section>
  );
}

function Kept({ homeworks }: { homeworks: Homework[] }) {
  const forget = (id: string) =>
    changeDesk((present) => ({ homeworks: present.homeworks.filter((one) => one.id !== id) }));
  return (
    <section class="card">
      <h2>{t("ui.homework.kept")}</h2>
      <p class="hint">{t("ui.homework.kept.about")}</p>
      <ol class="course listed">
        {homeworks.map(({ id, title, kinds, problems }, i) => (
          <li key={id}>
            <a href={`#practice/work/${id}`}>
              <span class="count">{homeworks.length - i}</span>
              <b>{title || t("homework.heading")}</b>
              <span class="hint">
                {t("ui.homework.problems", { count: kinds.length + problems.length })} · {id}
              </span>
            </a>
            <IconButton icon="close" label={t("ui.homework.forget")} onClick={() => forget(id)} />
          </li>
        ))}
      </ol>
    </section>
  );
}

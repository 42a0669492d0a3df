import { useEffect, useRef } from "preact/hooks";
import type { Moment } from "../../model/moment";
import type { Lesson } from "../../model/types";
import { copyIntoDraft } from "../../state/course/draft";
import {
  clickBack,
  clickOn,
  course,
  finished,
  isAnswered,
  lesson,
  openedScene,
  restartScene,
  reveal,
  sceneIndex,
  toScene,
} from "../../state/course/lesson";
import { t } from "../../state/preferences";
import { guest, place } from "../../state/route";
import type { Work } from "../../state/workspace";
import { IconButton } from "../common/controls";
import { Icon } from "../common/Icon";
import { Tex } from "../common/Tex";
import { EXPLORERS } from "../explorers";
import { useKeys } from "../stepper/keys";
import { DraftEditor } from "./DraftEditor";
import { Collapse, ParityTool, ShapesTool, TentTool } from "./Tools";

const CLICKER = { PageDown: clickOn, PageUp: clickBack };
const TOOLS = { shapes: ShapesTool, parity: ParityTool, tent: TentTool, collapse: null };

export function Lessons({ moment, work }: { moment: Moment; work: Work }) {
  if (!place.value.length) return <Contents />;
  if (!lesson.value || !openedScene.value || !guest.value) {
    return (
      <main class="blank">
        <a href="#lessons">{t("ui.lesson.all")}</a>
      </main>
    );
  }
  const { tool } = lesson.value.scenes[sceneIndex.value];
  const [Tool, Explorer] = [tool && TOOLS[tool], EXPLORERS[guest.value]];
  return (
    <div class={`lesson of-${Tool ? "tool" : guest.value}`}>
      <SceneCard lesson={lesson.value} />
      {Tool ? <Tool /> : <Explorer moment={moment} work={work} />}
    </div>
  );
}

function Contents() {
  return (
    <main class="contents-page">
      <section class="card">
        <h2>{t("ui.lesson.course")}</h2>
        <p class="hint">{t("ui.lesson.course.about")}</p>
        <ol class="course">
          {course.value?.map(({ id, title, summary }, i) => (
            <li key={id}>
              <a href={`#lessons/${id}/1`}>
                <span class="count">
                  {finished.value.includes(id) ? <Icon name="check" /> : i + 1}
                </span>
                <b>{title}</b>
                <span class="hint">{summary}</span>
              </a>
            </li>
          ))}
        </ol>
      </section>
      <DraftEditor />
    </main>
  );
}

/** Plain text, but for LaTeX between \( and \). */
const Words = ({ text }: { text: string }) => (
  <>
    {text.split(/\\\((.*?)\\\)/).map((part, i) => (i % 2 ? <Tex key={i} source={part} /> : part))}
  </>
);

function SceneCard({ lesson }: { lesson: Lesson }) {
  useKeys(CLICKER, { first: true });
  const index = sceneIndex.value;
  const { title, text, task, answer, tool } = lesson.scenes[index];
  const [isLast, isAsking] = [index === lesson.scenes.length - 1, answer && !isAnswered.value];
  const body = useRef<HTMLDivElement>(null);
  useEffect(
    () => body.current?.scrollTo(0, isAnswered.value ? body.current.scrollHeight : 0),
    [isAnswered.value, openedScene.value],
  );
  return (
    <section class="card scene" aria-label={lesson.title}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <div class="words" tabIndex={0} ref={body} aria-live="polite">
        <p class="kicker">
          <a href="#lessons">{lesson.title}</a> · {index + 1}/{lesson.scenes.length}
        </p>
        {title && (
          <h2>
            <Words text={title} />
          </h2>
        )}
        {text && (
          <p>
            <Words text={text} />
          </p>
        )}
        {tool === "collapse" && <Collapse />}
        {task && (
          <p class="task">
            <Words text={task} />
          </p>
        )}
        {answer && isAnswered.value && (
          <p class="note">
            <span>
              <Words text={answer} />
            </span>
          </p>
        )}
        {isLast && place.value[0] !== "mine" && !isAsking && (
          <button type="button" class="link hint" onClick={() => copyIntoDraft(lesson)}>
            {t("ui.draft.copy")}
          </button>
        )}
      </div>
      <div class="controls">
        <IconButton
          icon="back"
          label={t("ui.lesson.previous")}
          disabled={index === 0}
          onClick={() => toScene(index - 1)}
        />
        <IconButton icon="again" label={t("ui.lesson.restart")} onClick={restartScene} />
        {isAsking && (
          <button type="button" class="primary" onClick={reveal}>
            {t("ui.lesson.answer")}
          </button>
        )}
        {isAsking ? (
          <IconButton icon="next" label={t("ui.lesson.next")} onClick={() => toScene(index + 1)} />
        ) : (
          <button type="button" class="primary" onClick={() => toScene(index + 1)}>
            {t(isLast ? "ui.lesson.finish" : "ui.lesson.next")}
          </button>
        )}
      </div>
    </section>
  );
}

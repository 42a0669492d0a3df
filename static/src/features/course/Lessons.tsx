import { useEffect, useRef } from "preact/hooks";
import { api } from "../../api/client";
import { clamp } from "../../model/maths";
import type { Lesson } from "../../model/types";
import { language, t } from "../../preferences";
import { IconButton } from "../../ui/controls";
import { useKeys } from "../../ui/keys";
import { navigate, place } from "../../ui/route";
import { complain } from "../../ui/status";
import { Tex } from "../../ui/Tex";
import { Pending, useAnswer } from "../../ui/useAnswer";
import { Contents } from "./Contents";
import { ExplorerOf } from "./Explorer";
import type { OpenScene } from "./lesson";
import { finished, openScene } from "./lesson";
import { copyIntoDraft, lessonNamed } from "./shelf";
import { Collapse, ParityTool, ShapesTool, TentTool } from "./Tools";

const TOOLS = { shapes: ShapesTool, parity: ParityTool, tent: TentTool, collapse: null };

export function Lessons() {
  const [name] = place.value;
  const course = useAnswer(() => api.lessons(), [language.value]);
  if (!name) return <Contents course={course} />;
  const names = course.answer?.map(({ id }) => id) ?? [];
  const following = names.includes(name) ? names[names.indexOf(name) + 1] : undefined;
  return <LessonPage key={name} name={name} following={following} />;
}

/** A scene stays whole until the next is ready, so that no answer shows early. */
function LessonPage({ name, following }: { name: string; following?: string }) {
  const text = useAnswer(() => lessonNamed(name), [language.value]);
  const lesson = text.answer;
  const wanted = clamp(Number(place.value[1]) - 1 || 0, 0, (lesson?.scenes.length ?? 1) - 1);
  const opening = useAnswer(lesson && (() => openScene(lesson.scenes[wanted], wanted)), [wanted]);
  const open = opening.answer;
  if (!lesson || !open || opening.failure) {
    return (
      <Pending on={lesson ? opening : text}>
        <a href="#lessons">{t("ui.lesson.all")}</a>
      </Pending>
    );
  }

  const toScene = (index: number) => {
    if (opening.isStale || index < 0) return;
    if (index < lesson.scenes.length) return navigate("lessons", name, index + 1);
    finished.update((names) => [...new Set([...names, name])]);
    navigate("lessons", ...(following ? [following, 1] : []));
  };
  const { tool } = lesson.scenes[open.index] ?? {};
  const Tool = tool && TOOLS[tool];
  return (
    <div class={`lesson of-${Tool ? "tool" : open.session.page.value}`}>
      <SceneCard lesson={lesson} open={open} toScene={toScene} />
      {Tool ? <Tool /> : <ExplorerOf session={open.session} />}
    </div>
  );
}

/** Plain text, but for LaTeX between \( and \). */
const Words = ({ text }: { text: string }) => (
  <>
    {text.split(/\\\((.*?)\\\)/).map((part, i) => (i % 2 ? <Tex key={i} source={part} /> : part))}
  </>
);

function SceneCard({
  lesson,
  open,
  toScene,
}: {
  lesson: Lesson;
  open: OpenScene;
  toScene(index: number): void;
}) {
  const { index, isAnswered, reveal } = open;
  useKeys(
    {
      PageDown: () => open.clickOn() || toScene(index + 1),
      PageUp: () => open.clickBack() || toScene(index - 1),
    },
    { first: true },
  );
  const { title, text, task, answer, tool } = lesson.scenes[index];
  const [isLast, isAsking] = [index === lesson.scenes.length - 1, answer && !isAnswered.value];
  const body = useRef<HTMLDivElement>(null);
  useEffect(
    () => body.current?.scrollTo(0, isAnswered.value ? body.current.scrollHeight : 0),
    [isAnswered.value, open],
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
        {tool === "collapse" && <Collapse session={open.session} />}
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
          <button
            type="button"
            class="link hint"
            onClick={() => copyIntoDraft(lesson).catch(complain)}
          >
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
        <IconButton
          icon="again"
          label={t("ui.lesson.restart")}
          onClick={() => open.restart().catch(complain)}
        />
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

import { useEffect, useLayoutEffect } from "preact/hooks";
import { api } from "../../api/client";
import { isOffline } from "../../hosting/hosting";
import type { Blank, ProblemRequest } from "../../model/types";
import { language, t } from "../../preferences";
import { IconButton } from "../../ui/controls";
import { useSqueezeToFit } from "../../ui/fitting";
import { useKeys } from "../../ui/keys";
import { place } from "../../ui/route";
import { complain } from "../../ui/status";
import { Tex } from "../../ui/Tex";
import { Pending, useAnswer } from "../../ui/useAnswer";
import { answering } from "../practice/ProblemPage";
import { ProblemView } from "../practice/ProblemView";
import { Contents } from "./Contents";
import { ExplorerOf } from "./Explorer";
import type { OpenScene } from "./scene";
import { copyIntoDraft } from "./shelf";
import { Collapse, ParityTool, ShapesTool, TentTool } from "./Tools";
import type { Visit } from "./tour";
import {
  arriveAt,
  hasWayBack,
  leave,
  nextScene,
  pageDown,
  pageUp,
  previousScene,
  restartScene,
  showAnswer,
  visit,
} from "./tour";
import { solutionAt } from "./workedSolution";

const TOOLS = { shapes: ShapesTool, parity: ParityTool, tent: TentTool, collapse: null };

export function Lessons() {
  const course = useAnswer(() => api.lessons(), [language.value]);
  const arriving = useAnswer(() => arriveAt(() => place.peek()), [place.value, language.value]);
  const hasClicker = place.value[0] || hasWayBack();
  useKeys(hasClicker ? { PageDown: pageDown, PageUp: pageUp } : {}, { first: true });
  useLayoutEffect(() => leave, []);
  if (!place.value[0]) return <Contents course={course} />;
  if (visit.value && !arriving.failure) return <SceneView visit={visit.value} />;
  return (
    <Pending on={arriving}>
      <a href="#lessons">{t("ui.lesson.all")}</a>
    </Pending>
  );
}

export function SceneView({ visit }: { visit: Visit }) {
  const { session, tool: settings } = visit.scene;
  const { tool, shows, problem } = visit.lesson.scenes[visit.index];
  const Tool = tool && TOOLS[tool];
  const posed = !visit.scene.isAnswered.value && problem;
  return (
    <div
      class={`lesson of-${posed ? "problem" : Tool ? "tool" : session.page.value}`}
      data-shows={shows.join(" ")}
    >
      <SceneCard visit={visit} />
      {posed ? (
        <SceneProblem key={session.id} request={posed} scene={visit.scene} />
      ) : Tool ? (
        <Tool settings={settings} />
      ) : (
        <ExplorerOf session={session} />
      )}
    </div>
  );
}

/** The scene's own pass is the worked solution, which takes the problem's place. */
function SceneProblem({ request, scene }: { request: ProblemRequest; scene: OpenScene }) {
  const asked = useAnswer(() => api.problem(request), [language.value]);
  const problem = asked.answer;
  if (!problem) return <Pending on={asked} />;
  const showSolution = (blank?: Blank) =>
    scene.session
      .open(solutionAt(problem, blank))
      .then(() => (scene.isAnswered.value = true), complain);
  return <ProblemView {...answering(problem)} {...{ request, showSolution }} />;
}

/** Plain text, but for LaTeX between \( and \). */
const Words = ({ text }: { text: string }) => (
  <>
    {text.split(/\\\((.*?)\\\)/).map((part, i) => (i % 2 ? <Tex key={i} source={part} /> : part))}
  </>
);

function SceneCard({ visit }: { visit: Visit }) {
  const { lesson, index, name, scene } = visit;
  const { title, text, task, answer, tool, problem, moves } = lesson.scenes[index];
  const isAnswered = scene.isAnswered.value;
  const [isLast, isAsking] = [
    index === lesson.scenes.length - 1,
    (answer || problem) && !isAnswered,
  ];
  const body = useSqueezeToFit<HTMLDivElement>(["small", "smaller"]);
  useEffect(
    () => body.current?.scrollTo(0, isAnswered ? body.current.scrollHeight : 0),
    [isAnswered, scene],
  );
  return (
    <section class="card scene" aria-label={lesson.title}>
      <header>
        <p class="kicker">
          <a href="#lessons">{lesson.title}</a>
          <span>
            {index + 1}/{lesson.scenes.length}
          </span>
        </p>
        <h2>
          <Words text={title} />
        </h2>
      </header>
      <div
        class={`words ${isAnswered ? "answered" : ""}`}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        tabIndex={0}
        ref={body}
        aria-live="polite"
      >
        <p class="text">
          <Words text={text} />
        </p>
        <div class="asking">
          {task && (
            <p class="task">
              <Words text={task} />
            </p>
          )}
          {isOffline && moves?.length > 0 && !isAnswered && (
            <p class="hint">{t("ui.offline.task")}</p>
          )}
          {answer && isAnswered && (
            <p class="note">
              <span>
                <Words text={answer} />
              </span>
            </p>
          )}
          {isLast && name !== "mine" && !isAsking && (
            <button
              type="button"
              class="link hint not-on-phone"
              onClick={() => copyIntoDraft(lesson).catch(complain)}
            >
              {t("ui.draft.copy")}
            </button>
          )}
        </div>
        {tool === "collapse" && <Collapse session={scene.session} />}
      </div>
      <div class="controls">
        <IconButton
          icon="back"
          label={t("ui.lesson.previous")}
          disabled={index === 0}
          onClick={() => previousScene(visit)}
        />
        <IconButton
          icon="again"
          label={t("ui.lesson.restart")}
          onClick={() => restartScene(visit)}
        />
        {problem && isAnswered && (
          <button type="button" onClick={() => restartScene(visit)}>
            {t("ui.practice.back")}
          </button>
        )}
        {isAsking && (
          <button type="button" class={problem ? "" : "primary"} onClick={() => showAnswer(visit)}>
            {t("ui.lesson.answer")}
          </button>
        )}
        {isAsking ? (
          <IconButton icon="next" label={t("ui.lesson.next")} onClick={() => nextScene(visit)} />
        ) : (
          <button type="button" class="primary" onClick={() => nextScene(visit)}>
            {t(isLast ? "ui.lesson.finish" : "ui.lesson.next")}
          </button>
        )}
      </div>
    </section>
  );
}

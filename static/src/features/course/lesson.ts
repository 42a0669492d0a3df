/** One scene of a lesson, in a session of its own, and the way through it. */
import { batch, signal } from "@preact/signals";
import { nearestStep } from "../../model/moment";
import { stepOf } from "../../model/run";
import type { LessonScene } from "../../model/types";
import { shared } from "../../preferences";
import { createSession } from "../../session/session";

const LONG_RUN = 100; // epochs: a longer run is watched at a higher speed

export const finished = shared<string[]>("lessons-finished", []);

export async function openScene(scene: LessonScene, index: number) {
  const { viewpoint, until, predict, epochs, race } = scene;
  const session = createSession({ pace: signal((epochs ?? 0) > LONG_RUN ? "fast" : "epochs") });
  const { player, training } = session;
  const isAnswered = signal(false);

  async function restart() {
    await session.open({ ...scene, viewpoint: { ...viewpoint, answer_hidden: predict } });
    batch(() => {
      [isAnswered.value, player.stopAt.value] = [false, until];
      training.runner.goal.value = { until_epoch: epochs };
    });
    // A race that asks for a prediction waits for it.
    if (race && !scene.task && !scene.answer) training.race.start(false);
  }

  function reveal() {
    if (player.answerHidden.value) player.next();
    isAnswered.value = true;
  }

  function stepsAfter(id = "") {
    const moment = player.moment.value;
    return moment ? moment.index - nearestStep(moment.trace.timeline, id) : 0;
  }

  /** One button leads through its steps or its run, then its answer. False once all is shown. */
  function clickOn(): boolean {
    const [run, isHidden] = [training.run.value, player.answerHidden.value];
    const isFresh =
      run && !isAnswered.value && !training.runner.running.value && !training.race.racing.value;
    if (isHidden && predict) reveal();
    else if (isHidden || (until && stepsAfter(until) < 0)) player.next();
    else if (isFresh && race && !training.race.results.value) training.race.start();
    else if (isFresh && epochs && !stepOf(run.now)) training.runner.play();
    else if (scene.answer && !isAnswered.value) reveal();
    else return false;
    return true;
  }

  function clickBack(): boolean {
    const hasStep = Boolean(until) && stepsAfter(viewpoint.step) > 0;
    if (hasStep) player.back();
    return hasStep;
  }

  await restart();
  return { index, session, isAnswered, restart, reveal, clickOn, clickBack };
}

export type OpenScene = Awaited<ReturnType<typeof openScene>>;

/** One scene of a lesson, in a session of its own, and the way through it: its steps, then each
 * run and each move that its task asks for, and only then its answer. */
import { batch, effect, signal } from "@preact/signals";
import { isEqual } from "../../model/equality";
import { nearestStep } from "../../model/moment";
import type { LessonScene, Stage } from "../../model/types";
import type { Pace } from "../../session/runner";
import { createSession } from "../../session/session";

const LONG_RUN = 100; // epochs: a longer run is watched at a higher speed
const FIRST_TOOL = { shapes: { sizes: [5, 6, 6, 8, 4], samples: 3 }, depth: { depth: 3 } };

export type ToolSettings = typeof FIRST_TOOL;

export async function openScene(scene: LessonScene) {
  const { viewpoint, until, predict, epochs, race, moves } = scene;
  const pace = signal<Pace>((epochs ?? 0) > LONG_RUN ? "fast" : "epochs");
  const session = createSession({ pace });
  const { stepper, training, graph, history } = session;
  const player = scene.graph ? graph.player : session.player;
  const [isAnswered, movesMade, tool] = [signal(false), signal(0), signal(FIRST_TOOL)];

  const isBusy = () => training.runner.running.value || training.race.racing.value;
  const aim = () => (training.runner.goal.value = { until_epoch: epochs });
  effect(() => void (training.trained.value?.state.step === 0 && aim()));

  async function restart() {
    isAnswered.value = false;
    await session.open({ ...scene, viewpoint: { ...viewpoint, answer_hidden: predict } });
    batch(() => {
      [movesMade.value, tool.value, player.stopAt.value] = [0, FIRST_TOOL, until];
    });
    // A race that asks for a prediction waits for it.
    if (race && !scene.task && !scene.answer) training.race.start(false);
  }

  function stepsAfter(id = "") {
    const moment = player.moment.value;
    return moment ? moment.index - nearestStep(moment.trace.timeline, id) : 0;
  }

  function hasRunLeft() {
    const trained = training.trained.value;
    return trained?.status === "ok" && (trained.state.epoch ?? 0) < (epochs ?? 0);
  }

  const toolAt = ({ shapes, depth }: Stage) =>
    ({ ...tool.value, ...(shapes && { shapes }), ...(depth && { depth }) }) as ToolSettings;

  /** Whether the learner has made that move by hand. */
  function isAt(stage: Stage) {
    if (stage.graph) {
      const { graph: now, lens } = graph.work.value ?? {};
      const { view, inside } = stage.viewpoint;
      return isEqual([now, player.view.value, lens?.inside], [stage.graph, view, inside]);
    }
    if (viewpoint.page === "train") return isEqual(training.setup.value, stage.experiment);
    const [{ experiment, lens } = {}, { view, sample }] = [
      stepper.work.value ?? undefined,
      stage.viewpoint,
    ];
    const now = [experiment, player.view.value, lens?.sample, tool.value];
    return isEqual(now, [stage.experiment, view, sample, toolAt(stage)]);
  }

  const nextMove = () => Math.max(movesMade.value, moves.findLastIndex(isAt) + 1);

  async function move() {
    const index = nextMove();
    await session.open(moves[index]);
    batch(() => {
      [movesMade.value, tool.value] = [index + 1, toolAt(moves[index])];
    });
  }

  function run() {
    aim();
    training.runner.play();
  }

  function unhide() {
    player.next();
    if (predict && nextBeat() === reveal) reveal();
  }

  function reveal() {
    isAnswered.value = true;
  }

  /** What one press of a clicker does now. Nothing, once all is shown. */
  function nextBeat(): (() => unknown) | null {
    if (player.answerHidden.value) return unhide;
    if (isAnswered.value) return null;
    if (until && !nextMove() && stepsAfter(until) < 0) return player.next;
    if (hasRunLeft()) return run;
    if (race && training.race.results.value?.state !== null)
      return () => void training.race.start();
    if (nextMove() < moves.length) return move;
    return scene.answer || scene.problem ? reveal : null;
  }

  /** Brings whatever is under way to its end, as fast as it goes. */
  async function finish() {
    if (training.runner.running.value && !hasRunLeft()) await training.pause();
    if (isBusy()) {
      const watched = pace.value;
      aim();
      pace.value = "flat_out";
      await when(() => !isBusy());
      pace.value = watched;
    }
    await history.settled();
  }

  /** Takes the next beat, and gives the way back from it. Null where there is none. */
  async function advance() {
    await finish();
    const beat = nextBeat();
    if (!beat) return null;
    const [back, was] = [session.mark(), [isAnswered.value, movesMade.value, tool.value] as const];
    await beat();
    return async () => {
      isAnswered.value = was[0];
      await back();
      [, movesMade.value, tool.value] = was;
    };
  }

  /** Each beat that is left, one after another, and the way back from it. */
  async function* beats() {
    // The bound holds where a run keeps being refused, and so never ends.
    const most = (player.moment.value?.trace.timeline.length ?? 0) + moves.length + 2;
    for (let left = 2 * most; left > 0; left--) {
      const back = await advance();
      if (!back) return;
      await finish();
      yield back;
    }
  }

  function stepBack(): boolean {
    const hasStep = Boolean(until) && stepsAfter(viewpoint.step) > 0;
    if (hasStep) player.back();
    return hasStep;
  }

  await restart();
  return { session, isAnswered, tool, restart, advance, finish, beats, stepBack };
}

export type OpenScene = Awaited<ReturnType<typeof openScene>>;

function when(holds: () => boolean) {
  let stop = () => {};
  return new Promise<void>((done) => {
    stop = effect(() => void (holds() && done()));
  }).then(() => stop());
}

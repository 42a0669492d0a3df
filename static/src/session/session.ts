/** A session is one person's explorer: a stepper, a graph and a training run, under one history. The
 * user's own work is one; a lesson's scene, a worked solution and an embedded page get their own. */
import { computed, effect, type Signal, signal } from "@preact/signals";
import { experimentAt, resumedRun, savedRun } from "../model/run";
import type { Explorer, Opened, Schemas, Viewed } from "../model/types";
import { createGraph } from "./graph";
import { createHistory } from "./history";
import type { Place, Player } from "./player";
import type { Pace } from "./runner";
import { createStepper } from "./stepper";
import { memoryStore, newId, type Store } from "./store";
import { createTraining } from "./training";

interface Options {
  store?: Store;
  pace?: Signal<Pace>;
  onGo?(to: Explorer): void;
}

export function createSession({
  store = memoryStore(),
  pace = signal("epochs"),
  onGo,
}: Options = {}) {
  const page = signal<Explorer>("step");
  const history = createHistory(store);
  const stepper = createStepper(history, () => go(page.peek() === "compare" ? "compare" : "step"));
  const training = createTraining(history, store, pace, () => go("train"));
  const graph = createGraph(history, store, () => go("graph"));
  const { player } = stepper;
  const playerInView = computed((): Player => (page.value === "graph" ? graph.player : player));

  for (const [name, { place, goTo }] of Object.entries({
    place: player,
    "graph place": graph.player,
  }))
    store.read<Place>(name).then((stored) => {
      if (stored) goTo(stored);
      effect(() => void store.write({ [name]: place.value }));
    });

  function go(to: Explorer) {
    page.value = to;
    onGo?.(to);
  }

  /** Puts a file's, a link's or a scene's experiment in view. Undo leads back. */
  async function open(viewed: Viewed) {
    if (viewed.graph) {
      await graph.start(viewed.graph, viewed.viewpoint);
      return go("graph");
    }
    const { experiment, viewpoint, run, race } = viewed;
    if (viewpoint.page === "train") await training.start(resumedRun(experiment, run), race);
    else await stepper.start(experiment, viewpoint);
    go(viewpoint.page ?? "step");
  }

  /** What `open` takes to show the same again. Null until there is something in view. */
  function snapshot(): Viewed | null {
    if (page.value === "graph") return graph.snapshot();
    const [run, work, { race }] = [training.run.value, stepper.work.value, training];
    if (page.value !== "train")
      return (
        work && {
          experiment: work.experiment,
          viewpoint: { ...stepper.viewpoint(), page: page.value },
        }
      );
    if (!run) return null;
    return {
      experiment: experimentAt(run),
      viewpoint: { page: "train" },
      run: savedRun(run),
      race: race.isShown.value ? race.plan.value : null,
    };
  }

  /** The run's next batch, or one sample, in the stepper. */
  function stepThrough(example?: Pick<Schemas["Example"], "inputs" | "targets">) {
    training.halt();
    const experiment = (snapshot() as Opened).experiment;
    const alone = example && {
      data: {
        inputs: [example.inputs],
        targets: [example.targets],
        encoding: training.description.value?.encoding,
      },
      batch_size: null,
      state: experiment.state && { ...experiment.state, row: 0 },
    };
    return open({ experiment: { ...experiment, ...alone }, viewpoint: {} });
  }

  /** Gives the way back to just how things stand now. */
  function mark() {
    const [at, { place, goTo }] = [page.peek(), playerInView.peek()];
    const [there, parts] = [place.peek(), [stepper.mark(), training.mark(), graph.mark()]];
    return async () => {
      training.halt();
      graph.descent.stop();
      await Promise.all(parts.map((back) => back()));
      goTo(there);
      go(at);
    };
  }

  return {
    ...{ id: newId(), page, history, stepper, player, playerInView, training, graph },
    ...{ go, open, snapshot, stepThrough, mark },
  };
}

export type Session = ReturnType<typeof createSession>;

/** Descent on a program: one update, a run that can be watched, and going back through it. */
import { signal } from "@preact/signals";
import { api } from "../api/client";
import { Refusal, sleep } from "../api/transport";
import { isEqual } from "../model/equality";
import type { Computation } from "../model/types";
import { complain } from "../ui/status";
import { type Drawing, drawn, type GraphPart, type GraphWork } from "./graphPart";
import type { History, Shown } from "./history";
import { createLoop } from "./loop";

const [RUN_MS, TICK_MS, MOST_CHECKPOINTS, CHECKPOINT_LETTERS] = [2500, 33, 60, 20e6];

type State = Computation["state"];

export const updatesOf = (state?: State) => state?.step ?? 0;

export function createDescent(part: GraphPart, history: History) {
  const loop = createLoop(history, part.save);
  let known = { of: {}, states: [] as State[] }; // to replay from, while the start is the same

  /** The work at that update, or at the last one before it that is finite. */
  async function at(work: GraphWork, wanted: number, isOneSlice = false): Promise<GraphWork> {
    const { state: now, steps: _, ...start } = work.graph;
    if (!isEqual(known.of, start)) known = { of: start, states: [] };
    let state = [now, work.furthest ?? null, ...known.states]
      .filter((one) => updatesOf(one) <= wanted)
      .reduce((best, one) => (updatesOf(one) > updatesOf(best) ? one : best), null);
    while (updatesOf(state) < wanted) {
      const done = await api.descend({ ...start, state, steps: wanted - updatesOf(state) });
      state = done.state;
      known.states = [...thinned(known.states), state];
      if (done.divergence && !done.steps_done) throw new Refusal(done.divergence, "diverged");
      if (done.divergence || isOneSlice) break;
    }
    const furthest = [now, work.furthest].findLast((one) => updatesOf(one) > updatesOf(state));
    return { ...work, graph: { ...work.graph, state }, furthest };
  }

  const step = (alongside?: () => void) =>
    part.change((work) => at(work, updatesOf(work.graph.state) + 1), { alongside });

  function run() {
    const { state, steps } = (part.shown.peek() as Shown<GraphWork, Drawing>).value.graph;
    const [first, began, beginning] = [updatesOf(state), performance.now(), step()];
    return loop.start(async (isWanted) => {
      const hasBegun = await beginning.then(() => true, complain);
      const [from, asked] = [part.shown.peek(), performance.now()];
      const now = updatesOf(from?.value.graph.state);
      if (!hasBegun || !from || now >= first + steps) return false;
      const due = first + Math.min(steps, Math.ceil((steps * (asked - began)) / RUN_MS));
      if (due > now) {
        const next = await drawn(await at(from.value, due, true), null);
        if (isWanted()) part.advance(from, next);
      }
      await sleep(asked + TICK_MS - performance.now());
      return true;
    });
  }

  /** Where the slider is held, while the picture catches up with it. */
  const dragged = signal<number | null>(null);

  async function scrub(update: number) {
    const isUnderWay = dragged.value !== null;
    loop.stop();
    dragged.value = update;
    if (isUnderWay) return;
    for (let done = null; done !== dragged.value; ) {
      const wanted: number = dragged.value;
      await part.change((work) => at(work, wanted), { isUndoable: false }).catch(complain);
      done = wanted;
    }
    dragged.value = null;
  }

  return { step, run, scrub, dragged, stop: loop.stop, running: loop.isOn };
}

function thinned(states: State[]) {
  const letters = (states[0]?.leaves.length ?? 0) * (1 + (states[0]?.moments?.length ?? 0));
  const hasRoom = states.length < Math.min(MOST_CHECKPOINTS, CHECKPOINT_LETTERS / letters);
  return hasRoom ? states : states.filter((_, i) => i % 2);
}

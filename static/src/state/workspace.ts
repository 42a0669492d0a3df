/** The stepper's experiment. Changes wait their turn, and count only once they have been traced:
 * a slow answer cannot overwrite a newer edit, and a bad one leaves the last good state. */
import { batch, type Signal, signal } from "@preact/signals";
import { api } from "../api/client";
import type { Edit, Experiment, Initialiser, Trace } from "../model/types";
import { seek, stepId, trace, view } from "./player";
import { closePanel, inspect, openLayer } from "./pointer";
import { digits, language } from "./preferences";
import { complain, notice, tell, waitFor } from "./status";

export const WINDOW = 10;
const MOST_UNDONE = 100;

/** What undo goes back to. */
export interface Work {
  experiment: Experiment;
  /** The preset that it started from, and whether its numbers are still that preset's. */
  preset: string | null;
  isEdited: boolean;
}

/** How the trace is asked for. */
export interface Lens {
  by: "unit" | "layer";
  sample: number;
  first_units: number[];
}

export const work = signal<Work | null>(null);
export const past = signal<Work[]>([]);
export const future = signal<Work[]>([]);
export const lens = signal<Lens>({ by: "unit", sample: 0, first_units: [] });
export const drawing = signal<{ initialiser: Initialiser; seed: number }>({
  initialiser: "xavier",
  seed: 0,
});

let queue: Promise<unknown> = Promise.resolve();

function inTurn(job: (current: Work) => Promise<void>): Promise<void> {
  const turn = queue.then(() => job(work.value as Work));
  queue = turn.catch(() => {});
  return waitFor(turn);
}

async function traced({ experiment }: Work, wanted: Lens): Promise<Trace> {
  const ask = (sample: number) =>
    api.trace(language.value, {
      ...experiment,
      ...wanted,
      sample,
      digits: digits.value,
      window: WINDOW,
      links: true,
      include: ["layers", "timeline"],
    });
  // The chosen sample may be gone, when the batch has shrunk.
  return ask(wanted.sample).catch((error) =>
    error.code === "no_such_index" ? ask(0) : Promise.reject(error),
  );
}

async function show(next: Work, wanted: Lens, alongside = () => {}) {
  const answer = await traced(next, wanted);
  batch(() => {
    if (`${answer.sizes} ${answer.samples}` !== `${trace.value?.sizes} ${trace.value?.samples}`)
      forgetNumbers(answer);
    notice.value = null;
    alongside();
    work.value = next;
    trace.value = answer;
    lens.value = {
      by: wanted.by,
      sample: answer.sample,
      first_units: answer.layers.map((layer) => layer.first),
    };
  });
}

function commit(next: Work, wanted = lens.value, alongside = () => {}) {
  return show(next, wanted, () => {
    if (work.value) past.value = [...past.value, work.value].slice(-MOST_UNDONE);
    future.value = [];
    alongside();
  });
}

/** Start on other work, at its first step unless told otherwise. Undo leads back. */
export function open(next: Work, wanted: Partial<Lens> = {}, arrive = () => seek(0)) {
  return inTurn(() =>
    commit(next, { by: lens.value.by, sample: 0, first_units: [], ...wanted }, () => {
      closePanel();
      arrive();
    }),
  );
}

export const configure = (settings: Partial<Experiment>) =>
  inTurn((current) =>
    commit({ ...current, experiment: { ...current.experiment, ...settings } }),
  ).catch(complain);

/** Rejects with the reason, so that it can be shown where the entry stands. */
export const edit = (change: Edit | ((sizes: number[]) => Edit)) =>
  inTurn(async (current) => {
    const wanted = typeof change === "function" ? change((trace.value as Trace).sizes) : change;
    const { experiment, notes } = await api.edit(language.value, {
      experiment: current.experiment,
      edit: wanted,
      ...drawing.value,
    });
    await commit({ ...current, experiment, isEdited: true });
    if (notes.length) tell(notes.join(" "));
  });

export const look = (change: Partial<Lens> = {}) =>
  inTurn((current) => show(current, { ...lens.value, ...change })).catch(complain);

export const nextIteration = () =>
  inTurn(async (current) => {
    const { network, state } = await api.trace(language.value, {
      ...current.experiment,
      include: ["network"],
    });
    if (network)
      await commit(
        { ...current, experiment: { ...current.experiment, network, state } },
        lens.value,
        () => seek(0),
      );
  }).catch(complain);

const travel = (from: typeof past, to: typeof past) => () =>
  inTurn(async (current) => {
    const target = from.value.at(-1);
    if (!target) return;
    await show(target, lens.value, () => {
      from.value = from.value.slice(0, -1);
      to.value = [...to.value, current];
    });
  }).catch(complain);

export const undo = travel(past, future);
export const redo = travel(future, past);

/** In a network of another shape, the number that was open may no longer exist. */
function forgetNumbers({ sizes }: Trace) {
  const layer = openLayer.value;
  inspect([], layer !== null && layer < sizes.length ? layer : null);
}

/** Sets the user's own work aside, and gives the way to bring it back. */
export function setAside() {
  const held = [work, past, future, lens, trace, stepId, view, drawing];
  let values: unknown[] = [];
  inTurn(async () => {
    values = held.map((state) => state.value);
  });
  return (alongside: () => void) =>
    inTurn(async () =>
      batch(() => {
        closePanel();
        for (const [i, state] of held.entries()) (state as Signal<unknown>).value = values[i];
        alongside();
      }),
    );
}

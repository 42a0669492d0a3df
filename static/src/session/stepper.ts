/** The stepper's experiment, with its trace. */

import { computed, effect } from "@preact/signals";
import { api } from "../api/client";
import { patiently } from "../api/patience";
import { isEqual } from "../model/equality";
import { type Moment, momentAt } from "../model/moment";
import { inNotationOf, ofSample } from "../model/quantity";
import { withConventions } from "../model/run";
import type {
  Edit,
  Experiment,
  Initialiser,
  Notation,
  Preset,
  Schemas,
  Trace,
  Viewpoint,
} from "../model/types";
import { usualDigits, usualNotation } from "../preferences";
import { complain, tell, waitFor } from "../ui/status";
import { presets } from "./catalogue";
import type { History, Shown } from "./history";
import { createPlayer } from "./player";

export const WINDOW = 10;
const REST_MS = 1500;

/** How the trace is asked for. */
export type Lens = Pick<Viewpoint, "by" | "sample" | "first_units"> & Notation & { digits: number };

export interface Work {
  experiment: Experiment;
  /** The preset that it started from, and whether its numbers are still that preset's. */
  preset: string | null;
  isEdited: boolean;
  lens: Lens;
  /** For any weight that has to be drawn. */
  drawing: { initialiser: Initialiser; seed: number };
  /** What a pass that is forward only goes back to. */
  lastTargets?: number[][];
}

export function createStepper(history: History, reveal: () => void) {
  const part = history.part<Work, Trace>({
    name: "stepper",
    first: async () => workOf(presets.peek()[0].experiment as Experiment, from(presets.peek()[0])),
    ask: traced,
    reveal,
    onCommit({ answer: trace }, previous) {
      const shape = ({ sizes, samples, targets }: Trace) => `${sizes} ${samples} ${!targets}`;
      const [trail, layer] = [player.trail.peek(), player.openLayer.peek()];
      if (!previous) return;
      // In a network of another shape, the number that was open may no longer exist.
      if (shape(trace) !== shape(previous.answer))
        player.inspect([], layer !== null && layer < trace.sizes.length ? layer : null);
      else if (trace.sample !== previous.answer.sample)
        player.trail.value = trail.map((id) => ofSample(id, trace.sample));
      else if (trace.notation !== previous.answer.notation)
        player.trail.value = trail.map((id) => inNotationOf(trace, id));
    },
  });
  const work = computed(() => part.shown.value?.value ?? null);
  const player = createPlayer<Moment>(
    computed(() => part.shown.value?.answer ?? null),
    momentAt,
  );

  // After a typed number only the step in view is written out. The rest are fetched once
  // the reader moves on, or has stopped editing.
  effect(() => {
    const from = part.shown.value;
    if (!from || from.answer.timeline.every(({ title }) => title)) return;
    const { index } = player.moment.value as Moment;
    const isAtEdge = from.answer.timeline
      .slice(Math.max(0, index - 1), index + 2)
      .some(({ title }) => !title);
    if (isAtEdge) return void waitFor(complete(from));
    const timer = setTimeout(complete, REST_MS, from);
    return () => clearTimeout(timer);
  });

  const completions = new WeakMap<object, Promise<void>>();

  function complete(from: Shown<Work, Trace>) {
    async function fetchRest() {
      const whole = await patiently(
        () => traced(from.value),
        () => part.shown.peek() === from,
      );
      while (
        whole &&
        part.shown.peek() === from &&
        !part.advance(from, { ...from, answer: whole.answer })
      )
        await history.settled();
    }
    if (!completions.has(from)) completions.set(from, fetchRest().catch(complain));
    return completions.get(from) as Promise<void>;
  }

  /** Starts on other work, at its first step unless told otherwise. */
  const start = (experiment: Experiment, at: Partial<Viewpoint> = {}) =>
    part.replace((present) => workOf(experiment, at, present), {
      alongside: () => player.goTo(at),
    });

  /** Rejects with the reason, so that it can be shown where the entry stands. */
  function edit(
    wanted: Edit | ((experiment: Experiment) => Edit),
    redraw = (drawing: Work["drawing"]) => drawing,
  ) {
    let notes: string[] = [];
    return part.change(
      async (present) => {
        const drawing = redraw(present.drawing);
        const action = typeof wanted === "function" ? wanted(present.experiment) : wanted;
        const edited = await api.edit({
          experiment: present.experiment,
          edit: action,
          ...drawing,
          trace:
            action.action === "set"
              ? traceOptions(present.lens, player.moment.peek()?.step.id)
              : null,
        });
        if (edited.trace) tracedAlready.set(edited.experiment, edited.trace);
        notes = edited.notes;
        const isEdited = present.isEdited || !isEqual(edited.experiment, present.experiment);
        const { data } = present.experiment;
        const isForwardOnly = "inputs" in edited.experiment.data && !edited.experiment.data.targets;
        const lastTargets = isForwardOnly
          ? ("inputs" in data && data.targets) || present.lastTargets
          : undefined;
        return { ...present, experiment: edited.experiment, isEdited, drawing, lastTargets };
      },
      { alongside: () => notes.length && tell(notes.join(" ")) },
    );
  }

  const configure = (settings: Partial<Experiment>) =>
    part.change((present) => ({ ...present, experiment: { ...present.experiment, ...settings } }));

  const look = (change: Partial<Lens> | ((lens: Lens) => Partial<Lens>)) =>
    part
      .change(
        ({ lens, ...rest }) => ({
          ...rest,
          lens: { ...lens, ...(typeof change === "function" ? change(lens) : change) },
        }),
        { isUndoable: false },
      )
      .catch(complain);

  const nextIteration = () =>
    part
      .change(
        async ({ experiment, ...rest }) => {
          const asked = api.trace({ ...experiment, include: ["network"] });
          const { network, state } = await asked;
          return { ...rest, experiment: { ...experiment, network, state } as Experiment };
        },
        { alongside: () => player.seek(0) },
      )
      .catch(complain);

  function viewpoint(): Partial<Viewpoint> {
    const { lens, preset, isEdited } = work.peek() as Work;
    return { ...player.place.peek(), ...lens, example: preset, edited: isEdited };
  }

  return {
    ...{ player, work, start, edit, configure, look, nextIteration, viewpoint },
    open: part.open,
    mark: part.mark,
    startPreset: (preset: Preset) =>
      start(preset.experiment as Experiment, from(preset)).catch(complain),
  };
}

const from = ({ id }: Preset) => ({ example: id });

function workOf(experiment: Experiment, at: Partial<Viewpoint>, present?: Work): Work {
  const { by = present?.lens.by ?? "unit", sample = 0, first_units = [] } = at;
  const usual = usualNotation.peek();
  return {
    experiment,
    preset: at.example ?? null,
    isEdited: at.edited ?? false,
    lens: {
      ...{ by, sample, first_units, digits: at.digits ?? usualDigits.peek() },
      notation: at.notation ?? usual.notation,
      samples_as: at.samples_as ?? usual.samples_as,
    },
    drawing: present?.drawing ?? { initialiser: "xavier", seed: 0 },
  };
}

const traceOptions = (lens: Lens, around?: string): Schemas["TraceOptions"] => ({
  ...lens,
  ...(around && { around }),
  window: WINDOW,
  links: true,
  include: ["layers", "timeline"],
});

/** A typed number's trace comes with its edit, which saves a round trip. It is used once. */
const tracedAlready = new WeakMap<Experiment, Omit<Trace, "digits">>();

async function traced(stored: Work): Promise<Shown<Work, Trace>> {
  const work = {
    ...stored,
    experiment: withConventions(stored.experiment),
    lens: { ...usualNotation.peek(), ...stored.lens },
  };
  const ask = (sample: number): Promise<Omit<Trace, "digits">> =>
    api.trace({ ...work.experiment, ...traceOptions({ ...work.lens, sample }) });
  const known = tracedAlready.get(stored.experiment);
  tracedAlready.delete(stored.experiment);
  // The chosen sample may be gone, when the batch has shrunk.
  const trace =
    known ??
    (await ask(work.lens.sample).catch((error) => {
      if (error.code !== "no_such_index") throw error;
      return ask(0);
    }));
  const lens = {
    ...work.lens,
    sample: trace.sample,
    first_units: trace.layers.map((l) => l.first),
  };
  return { value: { ...work, lens }, answer: { ...trace, digits: lens.digits } };
}

/** Starting up: the presets, and the work of the last visit. */
import { effect, signal, untracked } from "@preact/signals";
import { api, Refusal } from "../api/client";
import { sum } from "../model/maths";
import type { Choices, Experiment, Preset } from "../model/types";
import { stepId, trace, type View, view } from "./player";
import { digits, language } from "./preferences";
import { complain, describe } from "./status";
import { load, save } from "./storage";
import { drawing, future, type Lens, lens, look, open, past, type Work, work } from "./workspace";

const MOST_SAVED_UNITS = 300; // above this, only the latest few steps of undo are saved

export const presets = signal<Preset[]>([]);
export const choices = signal<Choices | null>(null);
export const startFailure = signal<string | null>(null);

interface SavedWork {
  work: Work;
  past: Work[];
  future: Work[];
}
interface SavedPlace {
  step: string;
  view: View;
  lens: Lens;
  drawing: typeof drawing.value;
}

export function openPreset(id: string) {
  const { experiment } = presets.value.find((preset) => preset.id === id) as Preset;
  return open({ experiment: experiment as Experiment, preset: id, isEdited: false });
}

export async function start() {
  startFailure.value = null;
  try {
    const [offered, names, saved, place] = await Promise.all([
      api.presets(language.value),
      api.choices(language.value),
      load<SavedWork>("stepper"),
      load<SavedPlace>("place"),
    ]);
    presets.value = offered;
    choices.value = names;
    await (saved ? resume(saved, place) : openPreset(offered[0].id));
  } catch (error) {
    startFailure.value = describe(error);
    return;
  }
  keepSaving();
  followPreferences();
}

async function resume(saved: SavedWork, place?: SavedPlace) {
  try {
    await open(saved.work, place?.lens, () => {
      [past.value, future.value] = [saved.past, saved.future];
      if (place)
        [stepId.value, view.value, drawing.value] = [place.step, place.view, place.drawing];
    });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    await openPreset(presets.value[0].id);
    past.value = [...saved.past, saved.work];
    complain(error);
  }
}

function keepSaving() {
  effect(() => {
    const kept = sum(trace.peek()?.sizes ?? []) > MOST_SAVED_UNITS ? -2 : 0;
    save("stepper", {
      work: work.value,
      past: past.value.slice(kept),
      future: future.value.slice(kept),
    });
  });
  effect(() => {
    save("place", {
      step: stepId.value,
      view: view.value,
      lens: lens.value,
      drawing: drawing.value,
    });
  });
}

/** The server writes the sentences and formulas, so they are asked for again. */
function followPreferences() {
  let shown = `${language.value} ${digits.value}`;
  effect(() => {
    const wanted = `${language.value} ${digits.value}`;
    if (wanted === shown) return;
    shown = wanted;
    untracked(async () => {
      await look();
      presets.value = await api.presets(language.value).catch(() => presets.value);
    });
  });
}

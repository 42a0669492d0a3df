/** What version 1 kept in a browser, as today's records. Its own database is left as it is. */

import { createStore, get } from "idb-keyval";
import { tablesIn } from "../api/tables";
import type { RacePlan } from "../model/types";
import { usualDigits } from "../preferences";
import { newId } from "./store";

interface Stepper {
  work: object;
  past: object[];
  future: object[];
}

interface Place {
  step: string;
  view: string;
  lens: object;
  drawing: object;
}

interface Training {
  race: { plan: RacePlan } | null;
}

const database = createStore("backprop-explorer-1", "work");

/** Its tables are raw files, and its networks fit the columns that it made of them. */
export function readAsBefore<T>(stored: T): T {
  for (const data of tablesIn(stored)) data.version = 1;
  return stored;
}

/** One tab's work or, with no name, the latest. */
export async function version1Tab(tab?: string): Promise<Record<string, unknown> | null> {
  const latest = async <T>(part: string) =>
    get<T>((await get<string>(part, database)) ?? "", database);
  if (tab && !(await get(`stepper:${tab}`, database))) return null;
  const load = async <T>(part: string) =>
    (await get<T>(`${part}:${tab}`, database)) ?? latest<T>(part);
  const [stepper, place, training] = await Promise.all([
    load<Stepper>("stepper"),
    load<Place>("place"),
    load<Training>("training"),
  ]);
  if (!stepper) return null;
  readAsBefore([stepper, training]);

  const records: Record<string, unknown> = {};
  const upgraded = (work: object) => ({
    ...work,
    lens: { by: "unit", sample: 0, first_units: [], ...place?.lens, digits: usualDigits.peek() },
    drawing: place?.drawing ?? { initialiser: "xavier", seed: 0 },
  });
  const entryOf = (work: object) => {
    const record = `entry:${newId()}`;
    records[record] = { value: upgraded(work) };
    return { part: "stepper", record };
  };
  records.stepper = upgraded(stepper.work);
  records.history = { past: stepper.past.map(entryOf), future: stepper.future.map(entryOf) };
  records.place = place && { step: place.step, view: place.view };
  if (training) {
    const { race, ...rest } = training;
    const results = race && { ...race, state: null };
    records.training = { ...rest, isRace: false, plan: race?.plan, results };
  }
  return records;
}

export async function version1Shelf() {
  const draft = await get<{ title: string; scenes: object[] }>("kept draft", database);
  const file = await get("kept lesson", database);
  readAsBefore(draft);
  return {
    title: draft?.title ?? "",
    scenes: draft?.scenes.map((scene) => ({ ...scene, id: newId() })) ?? [],
    received: file ? [{ id: "received", file }] : [],
  };
}

/** The text of a file or a link, for an experiment and for a lesson alike. */

import { signal } from "@preact/signals";
import type { Viewed } from "../model/types";
import { jsonToPassOn } from "./stored";

const SCORES_IN_A_LINK = 30;

export const VERSION = 3;

/** What is being shared: the page in view, or the teacher's own lesson. */
export const sharing = signal<"view" | "lesson" | null>(null);

export const fileText = (format: string, content: object) =>
  jsonToPassOn({ format, version: VERSION, ...content });

/** Of a run's curves, a link keeps a few rounded points. */
export function forALink<Held extends Pick<Viewed, "run">>(held: Held): Held {
  if (!held.run) return held;
  const { history = [], changes = [] } = held.run;
  const rounded = (key: string, value: unknown) =>
    key !== "epoch" && typeof value === "number" && value % 1
      ? Number(value.toPrecision(3))
      : value;
  const stride = Math.ceil(history.length / SCORES_IN_A_LINK);
  const kept = history.filter(
    ({ step }, i) =>
      i % stride === 0 ||
      i === history.length - 1 ||
      changes.some((change) => change.step === step),
  );
  const run = { ...held.run, history: JSON.parse(JSON.stringify(kept, rounded)) };
  return { ...held, run };
}

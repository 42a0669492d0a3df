/** What goes out: the experiment as a file or a link, and the server's exports of it. */

import { signal } from "@preact/signals";
import { sendJson } from "../../api/client";
import { fragmentOf, LONGEST_LINK } from "../../model/link";
import { experimentAt, historyWith, type Run, stepOf } from "../../model/run";
import type { Opened, Trained } from "../../model/types";
import { replayed } from "../../session/slices";
import { language, usualDigits } from "../../ui/preferences";
import { jsonToPassOn } from "./stored";

const SCORES_IN_A_LINK = 30;
const EPOCHS_OF_A_NEW_RUN = 100;
const MOST_PACKED_LETTERS = 2_000_000; // nothing larger packs into a link

export const VERSION = 2;

/** What is being shared: the page in view, or the teacher's own lesson. */
export const sharing = signal<"view" | "lesson" | null>(null);

export const fileText = (format: string, content: object) =>
  jsonToPassOn({ format, version: VERSION, ...content });

/** Of a run's curves, a link keeps a few rounded points. */
export function forALink<Held extends Pick<Opened, "run">>(held: Held): Held {
  const { history = [], changes = [] } = held.run ?? {};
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
  const run = held.run && { ...held.run, history: JSON.parse(JSON.stringify(kept, rounded)) };
  return { ...held, run };
}

export const linkText = (opened: Opened) => fileText("backprop-explorer", forALink(opened));

/** Null where it is too long for a link. */
export async function fitting(text: string): Promise<string | null> {
  const fragment = text.length > MOST_PACKED_LETTERS ? null : await fragmentOf(text);
  return fragment && fragment.length <= LONGEST_LINK ? fragment : null;
}

export function download(name: string, content: Blob) {
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(content),
    download: name,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export const downloadJson = (name: string, text: string) =>
  download(name, new Blob([text], { type: "application/json" }));

export const saveFile = async (opened: Opened) =>
  downloadJson("experiment.json", await fileText("backprop-explorer", opened));

export async function fetchFile(path: string, body: unknown) {
  const response = await sendJson(path, language.value, body);
  download(
    response.headers.get("Content-Disposition")?.split('"')[1] ?? "export",
    await response.blob(),
  );
}

export function exportPass({ experiment, viewpoint }: Opened, form: string) {
  const { by, sample, first_units, step, digits = usualDigits.value } = viewpoint;
  return fetchFile(`export/${form}`, { ...experiment, by, sample, first_units, step, digits });
}

/** A script has one set of settings, so it starts where they last changed. */
export async function exportTraining(run: Run, { steps_per_epoch }: Trained, library: string) {
  const now = stepOf(run.now);
  const first = run.changes.findLast(({ step }) => step < now)?.step ?? stepOf(run.start);
  const steps = now - first || EPOCHS_OF_A_NEW_RUN * steps_per_epoch;
  return fetchFile(`export/${library}`, {
    ...experimentAt((await replayed(run, first)).run),
    steps,
  });
}

export const exportHistory = (run: Run, { now }: Trained) =>
  fetchFile("export/history", { history: historyWith(run, now) });

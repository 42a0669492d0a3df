/** What goes out: the experiment as a file or a link, and the server's exports of it. */
import { sendJson } from "../../api/client";
import { jsonWithTables } from "../../api/tables";
import { fragmentOf, LONGEST_LINK } from "../../model/link";
import { experimentAt, type Run, stepOf } from "../../model/run";
import type { Experiment, Score, Trained } from "../../model/types";
import { stepId, view } from "../player";
import { trail } from "../pointer";
import { digits, language } from "../preferences";
import { inView } from "../route";
import { waitFor } from "../status";
import { isRace, plan, results } from "../training/race";
import { replayed, run, shown } from "../training/run";
import { lens, type Work, work } from "../workspace";

const SCORES_IN_A_LINK = 30;
const EPOCHS_OF_A_NEW_RUN = 100;
const MOST_PACKED_LETTERS = 2_000_000; // nothing larger packs into a link

const runInView = () => (inView.value === "train" ? run.value : null);

export function experimentInView(): Experiment {
  const training = runInView();
  return training ? experimentAt(training) : (work.value as Work).experiment;
}

export const viewpointNow = () => ({
  page: inView.value === "compare" ? "compare" : "step",
  step: stepId.value,
  view: view.value,
  ...lens.value,
  quantity: trail.value.at(-1),
});

function fileText(keep = (history: Score[]) => history) {
  const training = runInView();
  const { data: _, ...start } = training?.start ?? {};
  return jsonWithTables({
    format: "backprop-explorer",
    version: 1,
    race: training && isRace.value ? (results.value?.plan ?? plan.value) : undefined,
    experiment: experimentInView(),
    viewpoint: training ? { page: "train" } : viewpointNow(),
    run: training
      ? { start, changes: training.changes, history: keep(training.history) }
      : undefined,
  });
}

/** Null where it is too long. Of a run's curves, a link keeps a few rounded points. */
export async function shareFragment(): Promise<string | null> {
  const rounded = (_: string, value: unknown) =>
    typeof value === "number" && value % 1 ? Number(value.toPrecision(3)) : value;
  const text = await fileText((history) => {
    const kept = history.filter((_, i) => i % Math.ceil(history.length / SCORES_IN_A_LINK) === 0);
    return kept.map((score) => ({
      ...JSON.parse(JSON.stringify(score, rounded)),
      epoch: score.epoch,
    }));
  });
  return fitting(text);
}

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

export const saveFile = async () =>
  download("experiment.json", new Blob([await fileText()], { type: "application/json" }));

export async function fetchFile(path: string, body: unknown) {
  const response = await waitFor(sendJson(path, language.value, body));
  download(
    response.headers.get("Content-Disposition")?.split('"')[1] ?? "export",
    await response.blob(),
  );
}

export function exportPass(form: string) {
  const place = runInView() ? {} : { ...lens.value, step: stepId.value };
  return fetchFile(`export/${form}`, { ...experimentInView(), ...place, digits: digits.value });
}

/** A script has one set of settings, so it starts where they last changed. */
export async function exportScript(library: string) {
  const training = runInView();
  if (!training) return exportPass(library);
  const now = stepOf(training.now);
  const first = training.changes.findLast(({ step }) => step < now)?.step ?? stepOf(training.start);
  const { after } = await replayed(training, first);
  const steps = now - first || EPOCHS_OF_A_NEW_RUN * (shown.value?.steps_per_epoch ?? 1);
  return fetchFile(`export/${library}`, { ...experimentAt(after), steps });
}

export function exportHistory() {
  const [{ history }, { now }] = [run.value as Run, shown.value as Trained];
  const isLater = now.step > (history.at(-1)?.step ?? -1);
  return fetchFile("export/history", { history: isLater ? [...history, now] : history });
}

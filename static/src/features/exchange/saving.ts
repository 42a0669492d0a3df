/** What goes out: the experiment as a file or a link, and the server's exports of it. */

import type { ExportForm } from "../../api/client";
import { api } from "../../api/client";
import { fragmentOf, LONGEST_LINK } from "../../model/link";
import { experimentAt, historyWith, type Run, stepOf } from "../../model/run";
import type { Trained, Viewed } from "../../model/types";
import { usualDigits, usualNotation } from "../../preferences";
import { fileText, forALink } from "../../session/files";
import { replayed } from "../../session/slices";
import { downloadJson, save } from "../../ui/download";

const EPOCHS_OF_A_NEW_RUN = 100;
const MOST_PACKED_LETTERS = 2_000_000; // nothing larger packs into a link

export const linkText = (opened: Viewed) => fileText("backprop-explorer", forALink(opened));

/** Null where it is too long for a link. */
export async function fitting(text: string): Promise<string | null> {
  const fragment = text.length > MOST_PACKED_LETTERS ? null : await fragmentOf(text);
  return fragment && fragment.length <= LONGEST_LINK ? fragment : null;
}

export const saveFile = async (opened: Viewed) =>
  downloadJson(
    opened.graph ? "graph.json" : "experiment.json",
    await fileText("backprop-explorer", opened),
  );

export function exportPass(viewed: Viewed, form: ExportForm) {
  const { viewpoint } = viewed;
  const { by, sample, first_units, step, inside, unfolded } = viewpoint;
  const digits = viewpoint.digits ?? usualDigits.value;
  if (viewed.graph)
    return api.graphExport(form, { ...viewed.graph, step, inside, unfolded, digits }).then(save);
  const usual = usualNotation.value;
  const notation = viewpoint.notation ?? usual.notation;
  const samples_as = viewpoint.samples_as ?? usual.samples_as;
  const options = { by, sample, first_units, step, digits, notation, samples_as };
  return api.export(form, { ...viewed.experiment, ...options }).then(save);
}

/** A script has one set of settings, so it starts where they last changed. */
export async function exportTraining(run: Run, { steps_per_epoch }: Trained, library: ExportForm) {
  const now = stepOf(run.now);
  const first = run.changes.findLast(({ step }) => step < now)?.step ?? stepOf(run.start);
  const steps = now - first || EPOCHS_OF_A_NEW_RUN * steps_per_epoch;
  const start = experimentAt((await replayed(run, first)).run);
  return api.export(library, { ...start, ...usualNotation.value, steps }).then(save);
}

export const exportHistory = (run: Run, { now }: Trained) =>
  api.exportHistory(historyWith(run, now)).then(save);

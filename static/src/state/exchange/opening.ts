/** What comes in: links, experiment files and tables. What is damaged leaves the work alone. */
import { signal } from "@preact/signals";
import { api, Refusal } from "../../api/client";
import { keepTablesIn, tableOf } from "../../api/tables";
import { fileIn, LINK_PREFIX } from "../../model/link";
import { resumedRun } from "../../model/run";
import type { Experiment, Schemas, Viewpoint } from "../../model/types";
import { giveBack } from "../course/borrowing";
import { seek, stepId, view } from "../player";
import { inspect } from "../pointer";
import { language, t } from "../preferences";
import { go, isEmbedded, page } from "../route";
import { complain, waitFor } from "../status";
import { isRace, type Plan, plan, startRace } from "../training/race";
import { begin, setup } from "../training/setup";
import { open } from "../workspace";

export const dialog = signal<"share" | "share_lesson" | null>(null);
/** The table being chosen, and how it was read last time, if it is in use. */
export const upload = signal<{ file?: Blob; known?: Schemas["TableData"] } | null>(null);

export async function chooseTable(known: Schemas["TableData"] | null) {
  upload.value = known ? { file: await tableOf(known.table), known } : {};
}

export async function openAt(
  experiment: Experiment,
  { by, sample, first_units, ...at }: Viewpoint,
) {
  await open({ experiment, preset: null, isEdited: false }, { by, sample, first_units }, () => {
    seek(0);
    [stepId.value, view.value] = [at.step, at.view];
  });
  if (at.quantity) inspect([at.quantity]);
}

async function openExperiment(file: Blob) {
  const text = await file.text();
  if (/"format":\s*"backprop-explorer-lesson"/.test(text)) {
    const { receiveLesson } = await import("../course/lesson");
    return receiveLesson(file);
  }
  const { experiment, start, race, ...opened } = await waitFor(api.open(language.value, file));
  await keepTablesIn(text);
  const viewpoint = opened.viewpoint as Viewpoint;
  await giveBack();
  if (viewpoint.page === "train") {
    await begin(
      resumedRun(experiment, (start ?? experiment) as Experiment, JSON.parse(text).run ?? {}),
    );
    isRace.value = race !== null;
    if (race && setup.value) {
      plan.value = race as Plan;
      startRace(setup.value);
    }
  } else await openAt(experiment, viewpoint);
  go(viewpoint.page);
}

export async function openFile(file: File) {
  // A copy, since the file on disk may change while the browser keeps it.
  const content = new Blob([await file.arrayBuffer()]);
  if (file.name.endsWith(".json") || /^\s*\{/.test(await content.slice(0, 100).text()))
    await openExperiment(content).catch(complain);
  else upload.value = { file: content };
}

export function followLinks() {
  async function follow() {
    if (!location.hash.startsWith(LINK_PREFIX)) return;
    const fragment = location.hash;
    // From here on the work is the reader's own, and a reload must not put the link's back.
    if (!isEmbedded) history.replaceState(null, "", `#${page.value}`);
    const file = await fileIn(fragment);
    if (file) await openExperiment(file).catch(complain);
    else complain(new Refusal(t("ui.link.damaged"), "damaged_link"));
  }
  addEventListener("hashchange", follow);
  follow();
}

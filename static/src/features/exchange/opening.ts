/** What comes in: links, files, tables and hand-ins. What is damaged leaves the work alone. */

import { signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { api } from "../../api/client";
import { keepTablesIn, tableOf } from "../../api/tables";
import { Refusal, Unreachable } from "../../api/transport";
import { fileIn, LINK_PREFIX } from "../../model/link";
import type { TableData } from "../../model/types";
import { t } from "../../preferences";
import { own } from "../../session/own";
import { navigate, page, place, settleAt } from "../../ui/route";
import { attempt, complain, warn } from "../../ui/status";
import type { Asked } from "../../ui/useAnswer";
import { useAnswer } from "../../ui/useAnswer";
import { receiveLesson } from "../course/shelf";
import { markFiles } from "../homework/classMarks";
import { receiveHomework } from "../homework/desk";

/** The table being chosen, and how it was read last time, if it is in use. */
export const upload = signal<{ file?: Blob; known?: TableData; inUse?: TableData } | null>(null);

export function chooseNewTable() {
  upload.value = {};
}

/** From the file that it came from where this browser has that, so that left-out columns show. */
export async function chooseTable(inUse: TableData) {
  const { source } = (await tableOf(inUse.table)) ?? {};
  const from = source && (await tableOf(source.table)) ? source : inUse;
  const known = { ...from, test_fraction: inUse.test_fraction, seed: inUse.seed };
  upload.value = { file: (await tableOf(known.table))?.file, known, inUse };
}

async function openExperiment(file: Blob) {
  const text = await file.text();
  if (/"format":\s*"backprop-explorer-lesson"/.test(text)) return receiveLesson(text);
  if (/"format":\s*"backprop-explorer-homework"/.test(text)) return receiveHomework(text);
  const opened = await api.open(file);
  await keepTablesIn(text);
  await own.open(opened);
  opened.notes.forEach(warn);
  if (opened.race) own.training.race.start(false);
}

export async function openFile(file: File) {
  // A copy, since the file on disk may change while the browser keeps it.
  const content = new Blob([await file.arrayBuffer()]);
  const start = await content.slice(0, 10_000).text();
  if (file.name.endsWith(".json") || /^\s*\{/.test(start)) await attempt(openExperiment(content));
  else if (isAtHomework() || /BPX1-/.test(start) || /\.zip$/i.test(file.name)) await mark([file]);
  else upload.value = { file: content };
}

const isAtHomework = () => page.peek() === "practice" && place.peek()[0] === "homework";

function mark(files: File[]) {
  if (!isAtHomework()) navigate("practice", "homework");
  return attempt(markFiles(files));
}

export function acceptDroppedFiles() {
  addEventListener(
    "dragover",
    (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
  );
  addEventListener("drop", (event) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (!files.length) return;
    event.preventDefault();
    (files.length > 1 ? mark(files) : openFile(files[0])).catch(complain);
  });
}

const linkInAddress = () => (location.hash.startsWith(LINK_PREFIX) ? location.hash : null);

/** Opens each link that arrives, and gives the wait for it. A link stays in the address until it
 * has opened, so that neither a cut nor a reload can lose it. */
export function useLinks(): Asked<unknown> | null {
  const [fragment, setFragment] = useState(linkInAddress);
  useEffect(() => addEventListener("hashchange", () => setFragment(linkInAddress())), []);

  async function follow(link: string) {
    try {
      const file = await fileIn(link);
      if (!file) throw new Refusal(t("ui.link.damaged"), "damaged_link");
      await openExperiment(file);
    } catch (error) {
      if (error instanceof Unreachable) throw error;
      complain(error);
      if (linkInAddress()) settleAt(...place.value);
    }
    setFragment(null);
  }

  const following = useAnswer(fragment ? () => follow(fragment) : null, [fragment]);
  return fragment ? following : null;
}

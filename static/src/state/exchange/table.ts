/** Reading a table, with the user's corrections, until it is ready to train on. */
import { signal } from "@preact/signals";
import { api } from "../../api/client";
import { keepTable } from "../../api/tables";
import type { Schemas } from "../../model/types";
import { giveBack } from "../course/borrowing";
import { language } from "../preferences";
import { go } from "../route";
import { describe, waitFor } from "../status";
import { enter, fitTo } from "../training/setup";
import { upload } from "./opening";

const [USUAL_TEST_FRACTION, FEWEST_ROWS_TO_SPLIT] = [0.2, 30];

export type Corrections = Pick<Schemas["TableData"], "target" | "kinds" | "header" | "decimal">;

export const corrections = signal<Corrections>({});
export const parsed = signal<Schemas["ParsedTable"] | null>(null);
export const problem = signal<string | null>(null);

let turn = 0;

/** A correction that is refused leaves the last good preview in view. */
export async function read(wanted: Corrections) {
  const [mine, { file, known } = {}] = [++turn, upload.value ?? undefined];
  if (!file) return;
  corrections.value = wanted;
  const ask = (test_fraction: number) => {
    const { kinds = {}, target, header, decimal } = wanted;
    const options = Object.entries({
      target,
      header,
      decimal,
      test_fraction,
      seed: known?.seed,
      samples: false,
    }).filter(([, value]) => value != null);
    const pairs = [...options, ...Object.entries(kinds).map(([column, kind]) => [kind, column])];
    return waitFor(
      api.parse(language.value, file, new URLSearchParams(pairs.map((pair) => pair.map(String)))),
    );
  };
  try {
    let answer = await ask(known?.test_fraction ?? USUAL_TEST_FRACTION);
    if (!known && answer.rows < FEWEST_ROWS_TO_SPLIT) answer = await ask(0);
    if (mine === turn) [parsed.value, problem.value] = [answer, null];
  } catch (error) {
    if (mine === turn) problem.value = describe(error);
  }
}

export async function trainOnTable() {
  const [file, data] = [upload.value?.file, parsed.value?.data];
  if (!file || !data) return;
  try {
    await keepTable(data.table, file);
    await giveBack();
    await enter();
    await fitTo(() => data, upload.value?.known ? undefined : false);
    upload.value = null;
    go("train");
  } catch (error) {
    problem.value = describe(error);
  }
}

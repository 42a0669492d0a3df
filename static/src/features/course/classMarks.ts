import { signal } from "@preact/signals";
import { api, send } from "../../api/client";
import type { Schemas } from "../../model/types";
import { language, shared } from "../../ui/preferences";
import { download, fetchFile } from "../exchange/saving";
export const homework = shared("homework", {
  seed: 1,
  sheets: 30,
  kinds: ["forward", "ratio", "output", "hidden"],
});

export const classMarks = signal<{
  marks: Schemas["ClassMarks"];
  table: Blob;
  query: URLSearchParams;
} | null>(null);

export const getPaper = (paper: string) => fetchFile(`homework/${paper}`, homework.value);

export async function markTable(file: File) {
  const { seed, kinds } = homework.value;
  const query = new URLSearchParams([["seed", `${seed}`], ...kinds.map((kind) => ["kinds", kind])]);
  const table = new Blob([await file.arrayBuffer()]);
  classMarks.value = null; // so that the last table's marks cannot pass for this one's
  classMarks.value = { marks: await api.markClass(language.value, table, query), table, query };
}

export async function saveMarks() {
  const { table, query } = classMarks.value ?? {};
  const response = await send(`homework/mark?${query}&form=csv`, language.value, table);
  download("marks.csv", await response.blob());
}

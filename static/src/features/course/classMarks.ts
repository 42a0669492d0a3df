import { signal } from "@preact/signals";
import type { MarkingQuery, Paper } from "../../api/client";
import { api } from "../../api/client";
import type { Schemas } from "../../model/types";
import { shared, usualNotation } from "../../preferences";
import { download, save } from "../../ui/download";
export const homework = shared("homework", {
  seed: 1,
  sheets: 30,
  kinds: ["forward", "ratio", "output", "hidden"],
});

export const classMarks = signal<{
  marks: Schemas["ClassMarks"];
  table: Blob;
  query: MarkingQuery;
} | null>(null);

export const getPaper = (paper: Paper) =>
  api
    .paper(paper, { ...homework.value, ...usualNotation.value } as Schemas["PrintRequest"])
    .then(save);

export async function markTable(file: File) {
  const { seed, kinds } = homework.value;
  const query = { seed, kinds };
  const table = new Blob([await file.arrayBuffer()]);
  classMarks.value = null; // so that the last table's marks cannot pass for this one's
  classMarks.value = { marks: await api.markClass(table, query), table, query };
}

export async function saveMarks() {
  const marked = classMarks.value;
  if (marked) download("marks.csv", await api.marksFile(marked.table, marked.query));
}

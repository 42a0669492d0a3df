/** What leaves the page holds only the columns and rows that are in use. */

import { api } from "../api/client";
import { asKept, jsonWithTables, keepTable, tableOf, tablesIn } from "../api/tables";
import { listing } from "../model/format";
import type { TableData } from "../model/types";
import { t } from "../preferences";

/** The same data, naming the table as it was read in place of the file that it came from. */
export async function asRead(data: TableData): Promise<TableData> {
  if ((await tableOf(data.table))?.isStored && !hasChoices(data)) return data;
  const answer = await api.store({ data });
  const isNew = answer.data.table !== data.table;
  await keepTable(answer.data.table, { ...asKept(answer.stored), ...(isNew && { source: data }) });
  return answer.data;
}

const hasChoices = ({ target, kinds = {}, leave_out = [] }: TableData) =>
  Boolean(target) || Object.keys(kinds).length + leave_out.length > 0;

/** The JSON of a file or a link. */
export async function jsonToPassOn(content: object): Promise<string> {
  const read = new Map<unknown, TableData>();
  for (const data of tablesIn(content)) read.set(data, await asRead(data));
  return jsonWithTables(JSON.parse(JSON.stringify(content, (_, part) => read.get(part) ?? part)));
}

/** What a file says of the user's own data, in words. */
export function dataIn(json: string): string[] {
  const said = new Set<string>();
  let hasTable = false;
  JSON.parse(json, (key, part) => {
    const { stored, inputs, encoding } = key === "data" ? part : ({} as never);
    const columns: { name: string }[] | undefined =
      stored?.columns ?? (encoding && [...encoding.inputs, encoding.target]);
    const count = stored?.lines.split(" ").length ?? inputs?.length;
    hasTable ||= Boolean(columns);
    if (columns)
      said.add(
        t("ui.share.holds.table", { count, names: listing(columns.map(({ name }) => name)) }),
      );
    else if (inputs) said.add(t("ui.share.holds.samples", { count }));
    return part;
  });
  return [...said, ...(hasTable ? [t("ui.share.holds.no_more")] : [])];
}

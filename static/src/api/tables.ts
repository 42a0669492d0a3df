/** Tables, kept in the browser under their hash. A server may forget one at any time. */
import { createStore, delMany, entries, get, set } from "idb-keyval";
import type { TableData } from "../model/types";

const KEPT_TABLES = 200;

/** `file` is an upload's bytes or, with `isStored`, the JSON of a table as it was read. That comes
 * from a `source`, which never leaves this browser. */
export interface KeptTable {
  file: Blob;
  isStored?: boolean;
  source?: TableData;
}

const store = createStore("backprop-explorer-tables-1", "tables");
const held = new Map<string, KeptTable>();

export async function keepTable(hash: string, table: KeptTable) {
  const kept = { ...(await tableOf(hash)), ...table };
  held.set(hash, kept);
  try {
    await set(hash, { ...kept, usedAt: Date.now() }, store);
    const newestFirst = (await entries(store)).toSorted(([, a], [, b]) => b.usedAt - a.usedAt);
    await delMany(
      newestFirst.slice(KEPT_TABLES).map(([key]) => key),
      store,
    );
  } catch {
    // Without storage the table lasts as long as the page does, and so does the work that uses it.
  }
}

export const asKept = (stored: object) => ({
  file: new Blob([JSON.stringify(stored)]),
  isStored: true,
});

export const tableOf = async (hash: string): Promise<KeptTable | undefined> =>
  held.get(hash) ?? get(hash, store).catch(() => undefined);

export const base64Of = (blob: Blob) =>
  new Promise<string>((done, fail) => {
    const reader = Object.assign(new FileReader(), {
      onerror: fail,
      onload: () => done(`${reader.result}`.replace(/^.*,/, "")),
    });
    reader.readAsDataURL(blob);
  });

const blobOf = (base64: string) =>
  new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))]);

/** Each table that a value names, however deep. */
export function tablesIn(value: unknown): TableData[] {
  if (!(value instanceof Object) || (Array.isArray(value) && typeof value[0] === "number"))
    return [];
  const isTable = "table" in value && /^\w{64}$/.test(`${value.table}`);
  return isTable ? [value as TableData] : Object.values(value).flatMap(tablesIn);
}

/** The JSON of a request or a file, with each table that it names. */
export async function jsonWithTables(value: unknown): Promise<string> {
  const contents = new Map<string, object>();
  for (const hash of new Set(tablesIn(value).map(({ table }) => table))) {
    const { file, isStored } = (await tableOf(hash)) ?? {};
    if (file && isStored) contents.set(hash, { stored: JSON.parse(await file.text()) });
    else if (file) contents.set(hash, { content: await base64Of(file) });
  }
  // A request may name the table twice, and the server needs it only once.
  return JSON.stringify(value, (_, part) => {
    const content = contents.get(part?.table);
    return content && contents.delete(part.table) ? { ...part, ...content } : part;
  });
}

/** For a file that the server has accepted. */
export async function keepTablesIn(json: string) {
  for (const { table, content, stored } of tablesIn(JSON.parse(json))) {
    if (stored) await keepTable(table, asKept(stored));
    else if (content) await keepTable(table, { file: blobOf(content) });
  }
}

/** Uploaded tables, kept in the browser under their hash. A server may forget one at any time. */
import { createStore, delMany, entries, get, set } from "idb-keyval";

const KEPT_TABLES = 30;

const store = createStore("backprop-explorer-tables-1", "tables");
const held = new Map<string, Blob>();

export async function keepTable(hash: string, file: Blob) {
  held.set(hash, file);
  try {
    await set(hash, { file, usedAt: Date.now() }, store);
    const newestFirst = (await entries(store)).toSorted(([, a], [, b]) => b.usedAt - a.usedAt);
    await delMany(
      newestFirst.slice(KEPT_TABLES).map(([key]) => key),
      store,
    );
  } catch {
    // Without storage the table lasts as long as the page does, and so does the work that uses it.
  }
}

export const tableOf = async (hash: string): Promise<Blob | undefined> =>
  held.get(hash) ?? (await get(hash, store).catch(() => undefined))?.file;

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

/** The JSON of a request or a file, with the bytes of the table that its data names. */
export async function jsonWithTables(value: unknown): Promise<string> {
  const contents = new Map<string, string>();
  for (const [, hash] of JSON.stringify(value).matchAll(/"table":"(\w{64})"/g)) {
    const table = await tableOf(hash);
    if (table && !contents.has(hash)) contents.set(hash, await base64Of(table));
  }
  // A request may name the table twice, and the server needs it only once.
  return JSON.stringify(value, (_, part) => {
    const content = contents.get(part?.table);
    return content && contents.delete(part.table) ? { ...part, content } : part;
  });
}

/** For a file that the server has accepted. */
export async function keepTablesIn(json: string) {
  const found: { table: string; content: string }[] = [];
  JSON.parse(json, (_, part) => {
    if (typeof part?.table === "string" && part.content) found.push(part);
    return part;
  });
  for (const { table, content } of found) await keepTable(table, blobOf(content));
}

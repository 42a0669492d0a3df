/** Answers with no server: from a recording, or else from Python in the worker. */
import { fetched, rootOfPage, unpacked } from "../hosting/files";
import type { Hosting, Recording } from "../hosting/hosting";
import { isEqual } from "../model/equality";
import { t } from "../preferences";
import { askEngine } from "./engine";
import { keepTablesIn } from "./tables";

export const pathOf = ({ pathname }: URL) => pathname.replace(/^.*\/api\//, "");

const packsLoaded = new Map<string, Promise<void>>();

async function load({ recordings }: Hosting, file: string) {
  try {
    const text = await unpacked(await fetched(file, rootOfPage())).text();
    recordings.push(...JSON.parse(text).recordings);
    await keepTablesIn(text);
  } catch {
    packsLoaded.delete(file); // Python has the course's own lessons too
  }
}

function recordedFor(recordings: Recording[], path: string, lang: string, body?: string | Blob) {
  const alike = recordings.filter((one) => one.path === path && (one.lang ?? lang) === lang);
  const asked = alike.length && typeof body === "string" ? JSON.parse(body) : {};
  const found = alike.findLast((one) =>
    Object.entries(one.body ?? {}).every(([name, value]) => isEqual(value, asked[name])),
  );
  return found?.by_quantity ? found.by_quantity[asked.quantity] : found?.answer;
}

export async function askHosted(hosting: Hosting, address: URL, given?: string | Blob) {
  const [path, lang] = [pathOf(address), `${address.searchParams.get("lang")}`];
  const pack = hosting.packs?.[`${lang} ${path}`];
  if (pack && !packsLoaded.has(pack)) packsLoaded.set(pack, load(hosting, pack));
  await (pack && packsLoaded.get(pack));
  const answer = recordedFor(hosting.recordings, path, lang, given);
  if (answer) return new Response(JSON.stringify(answer));
  if (!hosting.engine) {
    const refusal = { message: t("ui.offline.lacks"), code: "not_recorded", where: [] };
    return new Response(JSON.stringify(refusal), { status: 404 });
  }
  const body =
    given instanceof Blob ? await given.arrayBuffer() : new TextEncoder().encode(given).buffer;
  const request = { path: `/api/${path}`, query: address.search.slice(1), body };
  return askEngine(hosting.engine, { method: given ? "POST" : "GET", ...request });
}

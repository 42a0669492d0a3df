/** The user's own work, in IndexedDB. Each tab has its own, and a new tab starts from the latest.
 * The shelf of lessons is shared, and so are the entries of undo, which never change. */
import { createStore, delMany, get, getMany, keys, setMany } from "idb-keyval";
import { t } from "../preferences";
import { warn } from "../ui/status";
import type { Stacks } from "./history";
import { newId, type Store } from "./store";
import { version1Shelf, version1Tab } from "./version1";

const OF_A_TAB = ["stepper", "training", "place", "graph", "graph place", "history", "usedAt"];
const [KEPT_TABS, KEPT_MS] = [12, 30 * 24 * 3600_000];

type Records = Record<string, unknown>;

const database = createStore("backprop-explorer-2", "work");

export function browserStore(): Store {
  const otherTabs = new BroadcastChannel("backprop-explorer");
  const held: Records = {}; // this tab's records, and any others that could not be stored
  let [tab, hasWarned] = [newId(), false];
  const ready = open().catch(() => {}); // where storage is denied, the first write says so

  async function open() {
    sessionStorage.tab ??= tab;
    tab = sessionStorage.tab;
    otherTabs.postMessage({ tab });
    const own = await recordsOf(tab);
    for (const [name, record] of Object.entries(own ?? {})) {
      const amended = sessionStorage.getItem(`amended ${name}`);
      held[name] = amended && record ? { ...record, ...JSON.parse(amended) } : record;
    }
    if (!own) {
      const latest = async () => recordsOf(await get("latest", database));
      await put((await version1Tab(tab)) ?? (await latest()) ?? (await version1Tab()) ?? {});
    }
    if (!(await get("shelf", database))) await put({ shelf: await version1Shelf() });
    sweep().catch(() => {});
  }

  async function put(records: Records) {
    const all = Object.entries({ ...records, usedAt: Date.now() });
    Object.assign(held, records);
    try {
      const keyed = all.map(([name, value]): [string, unknown] => [keyOf(name, tab), value]);
      // A forgotten entry may still be another tab's, so that is left to `sweep`.
      await setMany([...keyed.filter(([, value]) => value), ["latest", tab]], database);
      for (const name of Object.keys(records)) if (!OF_A_TAB.includes(name)) delete held[name];
      otherTabs.postMessage({ written: Object.keys(records) });
    } catch {
      if (!hasWarned) warn(t("ui.not_saved"));
      hasWarned = true;
    }
  }

  // A duplicated tab arrives with this one's name, so this one takes another.
  otherTabs.addEventListener("message", ({ data }) => {
    if (data.tab !== tab) return;
    sessionStorage.tab = tab = newId();
    put({ ...held });
  });

  const ifAllowed = (act: () => void) => {
    try {
      act();
    } catch {}
  };

  return {
    async read<T>(name: string) {
      await ready;
      if (name in held || OF_A_TAB.includes(name)) return held[name] as T | undefined;
      return get<T>(name, database).catch(() => undefined);
    },
    async write(records) {
      await ready;
      await put(records);
      for (const name of Object.keys(records))
        ifAllowed(() => sessionStorage.removeItem(`amended ${name}`));
    },
    amend: (name, fields) =>
      ifAllowed(() => sessionStorage.setItem(`amended ${name}`, JSON.stringify(fields))),
    watch(name, onChange) {
      otherTabs.addEventListener(
        "message",
        ({ data }) => data.written?.includes(name) && onChange(),
      );
    },
  };
}

const keyOf = (name: string, tab: string) => (OF_A_TAB.includes(name) ? `${name}:${tab}` : name);

async function recordsOf(tab = ""): Promise<Records | null> {
  const values = await getMany(
    OF_A_TAB.map((name) => keyOf(name, tab)),
    database,
  );
  const records = Object.fromEntries(OF_A_TAB.map((name, i) => [name, values[i]]));
  return records.usedAt ? records : null;
}

/** Forgets tabs that are long closed, and entries that no tab can undo to. */
async function sweep() {
  const names = await keys<string>(database);
  const tabs = names.filter((name) => name.startsWith("usedAt:")).map((name) => name.split(":")[1]);
  const of = <T>(name: string) =>
    getMany<T>(
      tabs.map((tab) => keyOf(name, tab)),
      database,
    );
  const [times, histories] = await Promise.all([of<number>("usedAt"), of<Stacks>("history")]);
  const oldest = Math.min(
    Date.now() - KEPT_MS,
    times.toSorted((a = 0, b = 0) => b - a)[KEPT_TABS] ?? 0,
  );
  const kept = new Set(
    tabs.flatMap((tab, i) => {
      const { past = [], future = [] } = histories[i] ?? {};
      const entries = [...past, ...future].map(({ record }) => record);
      return (times[i] ?? 0) > oldest
        ? [...OF_A_TAB.map((name) => keyOf(name, tab)), ...entries]
        : [];
    }),
  );
  await delMany(
    names.filter((name) => name.includes(":") && !kept.has(name)),
    database,
  );
}

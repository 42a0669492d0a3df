/** Work kept across reloads. Each tab has its own, and a new tab starts from the latest. */
import { createStore, delMany, get, keys, set } from "idb-keyval";
import { t } from "./preferences";
import { guest, isEmbedded } from "./route";
import { notice } from "./status";

const KEPT_TABS = 12;
const store = createStore("backprop-explorer-1", "work");

function tabName(): string {
  sessionStorage.tab ??= `${Date.now()}`;
  return sessionStorage.tab;
}

export async function load<T>(part: string): Promise<T | undefined> {
  if (isEmbedded) return undefined;
  try {
    return (
      (await get(`${part}:${tabName()}`, store)) ??
      (await get((await get<string>(part, store)) ?? "", store))
    );
  } catch {
    return undefined; // nothing is stored yet, or the browser denies storage
  }
}

export async function save(part: string, value: unknown) {
  if (isEmbedded || guest.peek()) return; // a course site's frame, or a lesson, must not replace own work
  try {
    const key = `${part}:${tabName()}`;
    await Promise.all([set(key, value, store), set(part, key, store)]);
    const others = (await keys<string>(store)).filter(
      (other) => other.startsWith(`${part}:`) && other !== key,
    );
    await delMany(others.toSorted().slice(0, -KEPT_TABS), store);
  } catch {
    warnNotSaved();
  }
}

const forThisVisit = new Map<string, unknown>();

/** What all tabs share, such as a teacher's lesson. */
export async function keep(name: string, value: unknown) {
  forThisVisit.set(name, value);
  if (!isEmbedded) await set(`kept ${name}`, value, store).catch(warnNotSaved);
}

export async function kept<T>(name: string): Promise<T | undefined> {
  const stored = isEmbedded
    ? undefined
    : await get<T>(`kept ${name}`, store).catch(() => undefined);
  return stored ?? (forThisVisit.get(name) as T | undefined);
}

function warnNotSaved() {
  if (!notice.peek()) notice.value = { text: t("ui.not_saved"), isFailure: true };
}

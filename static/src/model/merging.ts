/** Undoing a change to a list that other tabs may have changed since. */
import { isEqual } from "./equality";

/** Takes back what turned `before` into `after`, and keeps what turned that into `present`. */
export function reverted<Item extends { id: string }>(
  before: Item[],
  after: Item[],
  present: Item[],
): Item[] {
  const find = (items: Item[], { id }: Item) => items.find((item) => item.id === id);
  const restored = before.flatMap((item) => {
    const now = find(present, item);
    return isEqual(now, find(after, item)) ? item : (now ?? []);
  });
  const isOthers = (item: Item) => !find(before, item) && !isEqual(item, find(after, item));
  return [...restored, ...present.filter(isOthers)];
}

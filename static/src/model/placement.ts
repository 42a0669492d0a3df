/** Puts labels on edges so that none overlaps another, or a unit. */
import { type Box, type Curve, pointOn, type Size } from "./layout";

export interface Wish extends Size {
  curve: Curve;
}
export type Placed<W> = W & Box & { t: number };

const MOST_SCATTERED = 6;
const CLEARANCE = 2;
const PLACES = Array.from({ length: 41 }, (_, i) => 0.1 + 0.02 * i);

export const overlap = (one: Box, other: Box) =>
  2 * Math.abs(one.x - other.x) < one.width + other.width + 2 * CLEARANCE &&
  2 * Math.abs(one.y - other.y) < one.height + other.height + 2 * CLEARANCE;

/** All of the labels, as near to `liked` along their edges as may be, or none of them. */
export function place<W extends Wish>(
  wishes: W[],
  liked: number,
  taken: Box[],
  isNeeded = false,
): Placed<W>[] | null {
  const places = PLACES.toSorted((a, b) => Math.abs(a - liked) - Math.abs(b - liked));

  function attempt(choices: number[]): Placed<W>[] | null {
    const placed: Placed<W>[] = [];
    for (const wish of wishes) {
      const isFree = (t: number) => {
        const box = { width: wish.width, height: wish.height, ...pointOn(wish.curve, t) };
        return (
          !taken.some((other) => overlap(box, other)) &&
          !placed.some((other) => overlap(box, other))
        );
      };
      const t = choices.find(isFree);
      if (t === undefined) return null;
      placed.push({ ...wish, ...pointOn(wish.curve, t), t });
    }
    return placed;
  }

  // One straight column reads best. Failing that, each label finds its own place.
  for (const t of places) {
    const column = attempt([t]);
    if (column) return column;
  }
  return wishes.length <= MOST_SCATTERED || isNeeded ? attempt(places) : null;
}

/** A grid of values as a few SVG paths, one for each shade. */
import { type Tone, toneOf } from "./format";
import { scaleOf } from "./maths";

const SHADES = 8;

export function heatPaths(values: number[], columns: number) {
  const scale = scaleOf(values);
  const shades = new Map<number, { tone: Tone; opacity: number; path: string }>();
  values.forEach((value, i) => {
    const level = Math.round(SHADES * (value / scale));
    const shade = shades.get(level) ?? {
      tone: toneOf(level),
      opacity: Math.abs(level) / SHADES,
      path: "",
    };
    shade.path += cellPath(i, columns);
    if (level) shades.set(level, shade);
  });
  return [...shades.values()];
}

export const cellPath = (i: number, columns: number) =>
  `M${i % columns} ${Math.floor(i / columns)}h1v1h-1z`;

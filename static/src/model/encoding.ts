/** A table's names and units, for the numbers that a network has scaled. */
import { formatNumber } from "./format";
import { textWidth } from "./layout";
import type { Schemas } from "./types";

export type Encoding = Schemas["Encoding"];
export type Feature = Schemas["Feature"];

export const labelsOf = ({ categories, has_gaps }: Feature) =>
  categories ? [...categories, ...(has_gaps ? ["?"] : [])] : null;

/** The column behind each of a network's inputs. */
export const featuresOf = ({ inputs }: Encoding) =>
  inputs.flatMap((feature) => labelsOf(feature)?.map(() => feature) ?? feature);

export const outputNames = ({ target: { name, categories } }: Encoding) =>
  categories?.length === 2 ? [`${name}=${categories[1]}`] : (categories ?? [name]);

export function unscaled({ mean = 0, spread = 1 }: Feature, scaled: number): number {
  const value = mean + spread * scaled;
  return Math.abs(value) < 1e-12 * Math.abs(mean) ? 0 : Number(value.toPrecision(13));
}

export function withUnit({ unit }: Feature, value: number | string): string {
  if (typeof value === "string") return value;
  const shown = Number((unit === "%" ? 100 * value : value).toPrecision(13));
  // A number as short as a typed one is shown whole.
  const text =
    Number(shown.toPrecision(7)) === shown ? formatNumber(shown, 7) : formatNumber(shown, 2, 3);
  return unit ? `${text}${unit === "%" ? "" : " "}${unit}` : text;
}

/** A column's cell, from the inputs that it made or from the outputs. */
export function cellOf(feature: Feature, values: number[]): string {
  const labels = labelsOf(feature);
  if (!labels) return withUnit(feature, unscaled(feature, values[0]));
  return labels[
    values.length > 1
      ? values.indexOf(Math.max(...values))
      : Number(labels.length > 1 && values[0] > 0.5)
  ];
}

/** Cut to fit that many ems. Each keeps the letters at which it parts from the others. */
export function shortened(names: string[], ems: number): string[] {
  return names.map((name) => {
    const letters = [...name];
    const partings = names
      .filter((other) => other !== name)
      .map((other) => [...other, ""].findIndex((letter, i) => letter !== letters[i]));
    const anchors = [0, ...partings.filter((at) => at >= 0)];
    // A letter is worth more the sooner it follows one of those, or the nearer it stands before.
    const distance = (i: number) =>
      Math.min(...anchors.map((at) => (i < at ? 4 * (at - i) : i - at)));
    const byWorth = [...letters.keys()].toSorted((a, b) => distance(a) - distance(b));
    const keeping = (count: number) => {
      const kept = new Set(byWorth.slice(0, count));
      return letters
        .map((letter, i) => (kept.has(i) ? letter : "…"))
        .join("")
        .replace(/…+/g, "…");
    };
    let count = Math.min(letters.length, Math.ceil(4 * ems));
    while (count > 1 && 0.86 * textWidth(keeping(count), 1) > ems) count--;
    return keeping(count);
  });
}

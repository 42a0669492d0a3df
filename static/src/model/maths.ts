export const range = (count: number, first = 0) =>
  Array.from({ length: count }, (_, i) => first + i);

export const clamp = (value: number, low: number, high: number) =>
  Math.max(low, Math.min(high, value));

export const mix = (from: number, to: number, part: number) => from + (to - from) * part;

export const smooth = (t: number) => t * t * (3 - 2 * t);

export const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);

/** The largest size, or 1 where all are zero, so that it can be divided by. */
export const scaleOf = (values: readonly number[]) =>
  values.reduce((most, value) => Math.max(most, Math.abs(value)), 0) || 1;

/** How a number is written. The server has the same rules; one table of cases tests both. */

const NUDGE = 1 + 2 ** -49; // 0.3775 is stored just under itself, yet rounds up by hand
const MOST_FIGURES = 14; // one more would show the nudge

export type Tone = "up" | "down" | "zero";

/** With `digits` decimals, or more where fewer than `significant` figures would be left. */
export function formatNumber(value: number, digits = 3, significant = 2): string {
  if (value === 0) return "0";
  if (!Number.isFinite(value)) return "±∞";
  const sign = value < 0 ? "−" : "";
  const size = Math.abs(value);
  if (size < 1e-4 || size >= 1e7) {
    const figures = Math.min(Math.max(significant, digits - 1), MOST_FIGURES);
    const [mantissa, exponent] = Math.min(size * NUDGE, 1.7e308)
      .toExponential(figures - 1)
      .split("e");
    return `${sign}${trimmed(mantissa)}e${Number(exponent)}`;
  }
  const magnitude = Math.floor(Math.log10(size * NUDGE));
  const decimals = Math.max(digits - Math.max(0, magnitude - 1), significant - 1 - magnitude, 0);
  const text = (size * NUDGE).toFixed(Math.min(decimals, MOST_FIGURES - 1 - magnitude));
  const isExact = Math.abs(Number(text) - size) <= 1e-14 * size;
  return sign + (isExact ? trimmed(text) : text);
}

export const formatSigned = (value: number, digits = 3) =>
  (value > 0 ? "+" : "") + formatNumber(value, digits);

export const formatPercent = (share: number) => `${formatNumber(100 * share, 0)}%`;

export const toneOf = (value: number): Tone => (value > 0 ? "up" : value < 0 ? "down" : "zero");

const trimmed = (text: string) => (text.includes(".") ? text.replace(/\.?0*$/, "") : text);

export const listing = (names: string[], most = 12) =>
  names.slice(0, most).join(", ") + (names.length > most ? ", …" : "");

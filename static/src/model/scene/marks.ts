/** What a picture is made of, and what every part of it is drawn from. */
import type { Tone } from "../format";
import type { Box, Curve, Layout } from "../layout";
import { textWidth } from "../layout";
import type { Moment } from "../moment";

export interface Context extends Moment {
  layout: Layout;
  digits: number;
}

/** A number in the picture. A `fresh` one is worked out in this very step. */
export interface Text {
  id: string;
  text: string;
  prefix: string;
  tone: Tone | "plain" | "quiet";
  fresh: boolean;
  font: number;
}

export interface Pill extends Text, Box {
  active: boolean;
  /** For a pill on an edge: where it rests, and the end from which it travels there. */
  journey?: { curve: Curve; from: number; to: number };
}

export function pillSize({ prefix, text, font }: Text) {
  const words = prefix ? `${prefix} ${text}` : text;
  return { width: Math.max(textWidth(words, font) + 0.8 * font, 2 * font), height: 1.6 * font };
}

/** A derivative's letters, with a tilde where the rule makes it only an update direction. */
export const derivativeName = ({ trace }: Moment, what: string, l: number) =>
  `${what === "da" || trace.layers[l].is_gradient ? "" : "~"}${trace.letters[what]}`;

export const unlessHidden = ({ answerHidden }: Moment, text: Text): Text =>
  answerHidden && text.fresh ? { ...text, text: "?", tone: "plain", fresh: false } : text;

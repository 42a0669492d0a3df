/** Each unit, with as many of its numbers as fit: the ones that this step needs come first. */

import { formatNumber, formatSigned, type Tone, toneOf } from "../format";
import { type Box, textWidth } from "../layout";
import { clamp, range, scaleOf } from "../maths";
import { makes, touchesUnit } from "../moment";
import { backwardOf, idOf, numberAt } from "../quantity";
import {
  type Context,
  derivativeName,
  type Pill,
  pillSize,
  type Text,
  unlessHidden,
} from "./marks";

export interface Unit extends Box {
  l: number;
  k: number;
  id: string;
  role: "subject" | "involved" | "idle";
  tone: Tone;
  strength: number;
  hasFinding: boolean;
  lines: Text[];
  pills: Pill[];
  target: Text | null;
}

const READING_ORDER = ["z", "a", "new_a", "error", "da", "dz"];
const LETTERS: Record<string, string> = {
  error: "e",
  biases: "b",
  new_biases: "b",
  new_a: "a",
  targets: "",
};

export function unitsOf(context: Context): Unit[] {
  const { trace, layout, depth, step, age } = context;
  return trace.layers.flatMap((layer, l) => {
    const scale = Math.max(1, scaleOf(layer.a.map((row) => row[trace.sample])));
    return range(layer.shown).map((row): Unit => {
      const k = layer.first + row;
      const box = { x: layout.x(l), y: layout.y(l, row), ...layout.node };
      const role = roleOf(context, l, k);
      const known = byImportance(context, l).filter((what) => age({ what, l, k }) >= 0);
      const above = layout.hasPills ? aboveOf(context, l, k) : null;
      const inside = known.filter((what) => what !== above).slice(0, layout.lines);
      const a =
        known.includes("a") && step.phase === "forward" && !context.answerHidden
          ? layer.a[k][trace.sample]
          : 0;
      return {
        ...box,
        l,
        k,
        id: idOf(trace, { what: inside[0] ?? "z", l, k, column: trace.sample }),
        role,
        tone: toneOf(a),
        strength: Math.abs(a) / scale,
        hasFinding:
          step.phase === "backward" && trace.findings.some((f) => f.layer === l && f.unit === k),
        lines: READING_ORDER.filter((what) => inside.includes(what)).map((what) =>
          fitted(context, textOf(context, what, l, k)),
        ),
        pills: layout.hasPills ? pillsOf(context, box, { l, k, above }, role !== "idle") : [],
        target:
          l === depth && trace.targets
            ? {
                ...textOf(context, "targets", l, k),
                prefix: trace.encoding ? "" : quoted(trace.target_names[k]),
              }
            : null,
      };
    });
  });
}

/** What it has gathered; or its dz, once that is known, if its letters are too long for a unit. */
function aboveOf({ trace, step, age }: Context, l: number, k: number): string | null {
  const { gathered } = backwardOf(trace);
  const wanted = trace.notation === "partial" ? ["dz", gathered] : [gathered];
  return (!makes(step, "new_a") && wanted.find((what) => age({ what, l, k }) >= 0)) || null;
}

function roleOf({ step }: Context, l: number, k: number): Unit["role"] {
  if (l === step.subject && touchesUnit(step, k)) return "subject";
  return step.uses.includes(l) ? "involved" : "idle";
}

function byImportance({ step, trace, layout }: Context, l: number): string[] {
  const { gathered } = backwardOf(trace);
  const isSource = step.carries === "dw" && step.uses.includes(l);
  if (makes(step, "new_a")) return [l ? "new_a" : "a"];
  if (l === 0)
    return step.phase === "backward" && !isSource && step.layer === 1
      ? [gathered, "a"]
      : ["a", gathered];
  if (step.phase === "forward" || makes(step, "loss") || isSource) return ["a", "z", gathered];
  const carriesError = trace.rule !== "gradient" && step.carries === "flows";
  const order = carriesError && l === step.layer ? ["error", "dz"] : ["dz", gathered];
  return layout.hasPills && layout.lines > 1 ? ["a", ...order, "z"] : [...order, "a", "z"];
}

function textOf(context: Context, what: string, l: number, k: number): Text {
  const { trace, layout, step, age } = context;
  const quantity = { what, l, k, column: trace.sample };
  const value = numberAt(trace, quantity);
  const digits =
    what.startsWith("new_") && step.phase === "update" ? trace.update_digits : context.digits;
  const isSigned =
    what === backwardOf(trace).gathered || (what === "dz" && trace.notation === "partial");
  const isLeading = ["a", "new_a", "targets"].includes(what);
  const letter = what.startsWith("d") ? derivativeName(context, what, l) : (LETTERS[what] ?? what);
  return unlessHidden(context, {
    id: idOf(trace, quantity),
    prefix: l === 0 && what === "a" ? "" : letter,
    text: isSigned ? formatSigned(value, digits) : formatNumber(value, digits),
    tone: isSigned ? toneOf(value) : isLeading ? "plain" : "quiet",
    fresh: age(quantity) === 0,
    font: isLeading || isSigned ? layout.font : Math.max(11, layout.font - 2),
  });
}

/** Inside a unit, a long number first shrinks a little and then loses its letter. */
function fitted({ layout }: Context, line: Text): Text {
  const room = layout.node.width - (layout.lines === 3 ? 0.36 * layout.corner : 0) - 6;
  const fontFor = (words: string) =>
    Math.min(line.font, room / textWidth(words.replace("~", ""), 1));
  const font = fontFor(`${line.prefix} ${line.text}`);
  return font >= (layout.node.width < 64 ? 9 : 10)
    ? { ...line, font }
    : { ...line, prefix: "", font: fontFor(line.text) };
}

function pillsOf(
  context: Context,
  box: Box,
  { l, k, above }: { l: number; k: number; above: string | null },
  active: boolean,
): Pill[] {
  const { age, step, layout } = context;
  const pill = (what: string, side: number): Pill => {
    const text = textOf(context, what, l, k);
    const size = pillSize(text);
    const x = clamp(box.x, size.width / 2 + 1, layout.width - size.width / 2 - 1);
    return { ...text, ...size, x, y: box.y + side * (box.height / 2 + layout.font), active };
  };
  const isUpdated = age({ what: "new_biases", l, k }) >= 0;
  const bias = isUpdated ? "new_biases" : step.makes.includes(`db:${l}`) ? "db" : "biases";
  // Where layers stand close, one that takes no part leaves the room to its neighbour.
  return [...(above ? [pill(above, -1)] : []), ...(l ? [pill(bias, 1)] : [])].filter(
    ({ width }) => active || (width < layout.gap - 4 && layout.gap > 90),
  );
}

/** Only a short class name, such as a digit, fits beside its target. */
const quoted = (name?: string) => (name && name.length === 1 ? `‘${name}’` : "");

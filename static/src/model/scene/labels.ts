/** The numbers on edges. A dense layer labels only the unit at work, or the one pointed at. */

import { formatNumber, formatPercent, formatSigned, toneOf } from "../format";
import type { Box } from "../layout";
import { makes } from "../moment";
import { place } from "../placement";
import { backwardOf, idOf, numberAt } from "../quantity";
import type { Edge } from "./edges";
import {
  type Context,
  derivativeName,
  type Pill,
  pillSize,
  type Text,
  unlessHidden,
} from "./marks";

const MOST_LABELLED = 12;
const [NEAR_SOURCE, NEAR_TARGET] = [0.26, 0.74];

export function labelsOf(
  context: Context,
  edges: Edge[],
  obstacles: Box[],
  focus: Edge[][],
): Pill[] {
  const { step, depth } = context;
  const { flow } = backwardOf(context.trace);
  const pills: Pill[] = [];

  function add(group: Edge[], textFor: (edge: Edge) => Text, liked: number): boolean {
    const wishes = group
      .map((edge) => ({ edge, text: textFor(edge) }))
      .filter(({ text }) => !pills.some((pill) => pill.id === text.id))
      .map(({ edge, text }) => ({
        ...text,
        ...pillSize(text),
        curve: edge.ribbon?.curve ?? edge.curve,
        active: edge.active,
      }));
    const placed =
      wishes.length <= MOST_LABELLED
        ? place(
            wishes,
            liked,
            [...obstacles, ...pills],
            group.every(({ k }) => k === group[0].k),
          )
        : null;
    for (const { curve, t, ...pill } of placed ?? []) {
      const travels = pill.fresh && (makes(step, "products") || makes(step, flow));
      pills.push({
        ...pill,
        journey: travels ? { curve, from: step.phase === "forward" ? 0 : 1, to: t } : undefined,
      });
    }
    return placed !== null;
  }

  const weight = (edge: Edge) => unlessHidden(context, weightText(context, edge));
  const carried = (edge: Edge) => unlessHidden(context, carriedText(context, edge));
  const active = edges.filter((edge) => edge.active);
  const ofLayer = (l: number) => edges.filter((edge) => edge.l === l);

  /** Both kinds where both fit. Otherwise the one that the step is about. */
  function addBoth(weighted: Edge[], carrying: Edge[]): boolean {
    const before = pills.length;
    if (add(weighted, weight, NEAR_TARGET) && add(carrying, carried, NEAR_SOURCE)) return true;
    pills.length = before;
    return false;
  }

  if (active.length) {
    const layer = ofLayer(step.layer);
    const carrying = makes(step, flow)
      ? layer.filter((edge) => edge.ribbon || edge.active)
      : active;
    const main = step.phase === "backward" ? carried : weight;
    const bare = (edge: Edge) => ({ ...main(edge), prefix: "" });
    const attempts = [
      () => addBoth(layer, carrying),
      () => addBoth(active, active),
      () => add(active, main, NEAR_SOURCE),
      () => add(active, bare, NEAR_SOURCE),
    ];
    attempts.some((fits) => fits());
  }
  for (let l = 1; l <= depth; l++) {
    if (!active.length || l !== step.layer) add(ofLayer(l), weight, NEAR_TARGET);
  }
  for (const group of focus) {
    add(
      group,
      (edge) => (edge.active && step.phase === "backward" ? carried : weight)(edge),
      NEAR_SOURCE,
    );
  }
  return pills;
}

function weightText({ trace, step, layout, digits }: Context, edge: Edge): Text {
  const read = (what: string) => numberAt(trace, { what, l: edge.l, k: edge.k, column: edge.j });
  const isNew = edge.id.startsWith("new_");
  const isShared =
    trace.rule.startsWith("ratio") && step.layer === edge.l && edge.ribbon && layout.gap > 250;
  const text = isNew
    ? formatNumber(read("new_weights"), trace.update_digits)
    : formatNumber(read("weights"), digits);
  return {
    id: edge.id,
    prefix: "",
    text: isShared ? `${text} (${formatPercent(read("shares"))})` : text,
    tone: edge.active ? "plain" : "quiet",
    fresh: isNew && edge.active,
    font: Math.max(11, layout.font - 2),
  };
}

function carriedText(context: Context, { l, k, j }: Edge): Text {
  const { trace, step, layout, age } = context;
  const what = step.carries as string;
  const quantity = { what, l, k, column: j };
  const value = numberAt(trace, quantity);
  return {
    id: idOf(trace, quantity),
    prefix: what === "dw" ? derivativeName(context, what, l) : what === "weight_changes" ? "Δ" : "",
    text: formatSigned(value, what === "weight_changes" ? trace.update_digits : context.digits),
    tone: toneOf(value),
    fresh: age(quantity) === 0,
    font: Math.max(11, layout.font - 2),
  };
}

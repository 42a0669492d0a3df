/** A table's names beside its inputs and targets, each with its value in the table's units. */
import { cellOf, featuresOf, outputNames, shortened } from "../encoding";
import { type Point, type Size, textWidth } from "../layout";
import { clamp, range } from "../maths";
import type { Trace } from "../types";
import type { Context } from "./marks";

export const NAME_FONT = 12;
const [MARGIN, ROOM_FOR_TWO_LINES] = [8, 34];

export interface Name extends Point {
  whole: string;
  short: string;
  value: string | null;
  anchor: "start" | "end";
}

/** The inputs in view, and then the outputs. */
function sidesOf({ encoding, feature_names, layers, targets, sample }: Trace) {
  if (!encoding || !targets) return [];
  const sides = [
    { layer: layers[0], names: feature_names, features: featuresOf(encoding), values: layers[0].a },
    {
      layer: layers[layers.length - 1],
      names: outputNames(encoding),
      features: [encoding.target],
      values: targets,
    },
  ];
  return sides.map(({ layer, names, features, values }) =>
    range(layer.shown, layer.first).map((k) => ({
      whole: names[k],
      value:
        features[k] && !features[k].categories ? cellOf(features[k], [values[k][sample]]) : null,
    })),
  );
}

export function guttersFor(trace: Trace, room: Size): number[] | undefined {
  const most = clamp(room.width / 6, 66, 170);
  const widths = sidesOf(trace).map((side) =>
    side.map(({ whole, value }) =>
      Math.max(...[whole, value ?? ""].map((text) => textWidth(text, NAME_FONT))),
    ),
  );
  return widths.length
    ? widths.map((side) => Math.min(most, 0.93 * Math.max(...side) + MARGIN))
    : undefined;
}

export function namesOf({ trace, layout, depth }: Context): Name[] {
  return sidesOf(trace).flatMap((side, isOutput) => {
    const x = isOutput
      ? layout.targetX + layout.targetWidth / 2 + 2
      : layout.x(0) - layout.node.width / 2 - 5;
    const room = (isOutput ? layout.width - x : x) - 3;
    const short = shortened(
      side.map(({ whole }) => whole),
      (0.93 * room) / NAME_FONT,
    );
    return side.map(({ whole, value }, row) => ({
      ...{ whole, short: short[row], x, y: layout.y(isOutput * depth, row) },
      value:
        layout.pitch >= ROOM_FOR_TWO_LINES && 0.9 * textWidth(value ?? "", NAME_FONT) <= room
          ? value
          : null,
      anchor: isOutput ? "start" : "end",
    }));
  });
}

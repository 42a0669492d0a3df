/** Edges as wide as their weights, and ribbons as wide as the error that they carry back. */

import { type Tone, toneOf } from "../format";
import { type Curve, curveOf } from "../layout";
import { range, scaleOf, sum } from "../maths";
import { touchesUnit } from "../moment";
import { backwardOf, idOf } from "../quantity";
import type { Context } from "./marks";

export interface Edge {
  id: string;
  l: number;
  k: number;
  j: number;
  curve: Curve;
  tone: Tone;
  width: number;
  /** Its width before this step's update. */
  oldWidth: number;
  active: boolean;
  /** What runs forward along it in this step, from 0 to 1 by size. */
  packet: { tone: Tone; size: number } | null;
  ribbon: { id: string; curve: Curve; tone: Tone; width: number; fresh: boolean } | null;
}

export function edgesOf(context: Context): Edge[] {
  const { trace, layout, step, age } = context;
  const layers = trace.layers.slice(1);
  const { flow } = backwardOf(trace);
  const scale = scaleOf(
    layers.flatMap((layer) => [layer.weights, layer.new_weights ?? []].flat(2)),
  );
  const widthOf = (w: number) => 0.8 + ((layout.hasPills ? 5 : 2.4) * Math.abs(w)) / scale;

  return layers.flatMap((layer, index) => {
    const l = index + 1;
    const earlier = trace.layers[index];
    const flows = layer[flow];
    const ribbons = flows && stacked(flows, Math.min(44, 0.62 * layout.node.height));
    const largestProduct = scaleOf(layer.products.flat());
    return range(layer.shown).flatMap((row) =>
      range(earlier.shown).map((column): Edge => {
        const [k, j] = [layer.first + row, earlier.first + column];
        const updated = age({ what: "new_weights", l, k });
        const what = updated >= 0 ? "new_weights" : "weights";
        const weight = layer[what][row][column];
        const product = layer.products[row][column];
        const split = age({ what: flow, l, k });
        const active = step.layer === l && step.carries !== null && touchesUnit(step, k);
        return {
          id: idOf(trace, { what, l, k, column: j }),
          l,
          k,
          j,
          curve: curveOf(layout, l, row, column),
          tone: toneOf(weight),
          width: widthOf(weight),
          oldWidth: widthOf(updated === 0 ? layer.weights[row][column] : weight),
          active,
          packet:
            active && step.carries === "products"
              ? { tone: toneOf(product), size: Math.abs(product) / largestProduct }
              : null,
          ribbon:
            ribbons &&
            split >= Number(context.answerHidden) &&
            step.phase === "backward" &&
            !(active && step.carries === "dw")
              ? {
                  id: idOf(trace, { what: flow, l, k, column: j }),
                  curve: curveOf(layout, l, row, column, ribbons[row][column].offsets),
                  tone: toneOf(flows[row][column]),
                  width: ribbons[row][column].width,
                  fresh: split === 0,
                }
              : null,
        };
      }),
    );
  });
}

/** Ribbons leave a unit side by side and arrive side by side. The widest bundle fills `room`. */
export function stacked(flows: number[][], room: number) {
  const sizes = flows.map((row) => row.map(Math.abs));
  const columns = range(sizes[0].length).map((j) => sizes.map((row) => row[j]));
  const widest = scaleOf([...sizes, ...columns].map(sum));
  const pixels = (size: number) => room * (size / widest);
  const offset = (bundle: number[], at: number) =>
    pixels(sum(bundle.slice(0, at)) + (bundle[at] - sum(bundle)) / 2);
  return sizes.map((row, k) =>
    row.map((size, j) => ({
      width: pixels(size),
      offsets: [offset(columns[j], k), offset(row, j)],
    })),
  );
}

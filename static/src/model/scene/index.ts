/** The picture at one step: a pure function of the trace, so any step can be drawn at any time. */

import { layOut, type Size } from "../layout";
import type { Moment } from "../moment";
import { isOfEdge, parse } from "../quantity";
import { type Edge, edgesOf } from "./edges";
import { labelsOf } from "./labels";
import type { Context, Pill } from "./marks";
import type { Name } from "./names";
import { guttersFor, namesOf } from "./names";
import { type Unit, unitsOf } from "./units";

export interface Scene extends Context {
  units: Unit[];
  edges: Edge[];
  names: Name[];
}

export function sceneOf(moment: Moment, room: Size): Scene {
  const { digits } = moment.trace;
  const shown = moment.trace.layers.map((layer) => layer.shown);
  const hasWideLayer = moment.trace.sizes.some((units, l) => units > shown[l]);
  const busy = moment.step.carries ? moment.step.layer : 0;
  const context = {
    ...moment,
    digits,
    layout: layOut(shown, room, hasWideLayer, digits, guttersFor(moment.trace, room), busy),
  };
  return { ...context, units: unitsOf(context), edges: edgesOf(context), names: namesOf(context) };
}

/** Each of `focus` is a number whose edge, or whose unit's incoming edges, is labelled too. */
export function edgeLabels(scene: Scene, focus: (string | null | undefined)[]): Pill[] {
  const groups = focus.map((id) => {
    const { what, l, k, column } = parse(id ?? "");
    return scene.edges.filter(
      (edge) => edge.l === l && edge.k === k && (!isOfEdge(what) || edge.j === column),
    );
  });
  return labelsOf(
    scene,
    scene.edges,
    scene.units.flatMap((unit) => [unit, ...unit.pills]),
    groups,
  );
}

/** The edges of the paths that lead from a parameter to the outputs. */
export function edgesOnPaths(parameter: string, paths: { units: number[] }[]): Set<string> {
  const { what, l, k, column } = parse(parameter);
  const onward = paths.flatMap(({ units }) =>
    units.slice(1).map((unit, i) => `${l + i + 1}:${unit}:${units[i]}`),
  );
  return new Set(isOfEdge(what) ? [`${l}:${k}:${column}`, ...onward] : onward);
}

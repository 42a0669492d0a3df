import type { Key } from "../model/messages";
import { isOfEdge, parse } from "../model/quantity";
import { t } from "../preferences";

export const capitalised = (text: string) => text[0].toUpperCase() + text.slice(1);

export const layerTitle = (l: number, depth: number) =>
  t(l === 0 ? "ui.layer.input" : l === depth ? "ui.layer.output" : "ui.layer.hidden", { layer: l });

/** An answer of the server's, which has each layer's pattern for the name of a unit. */
type Named = { unit_names: string[] };

export const unitName = ({ unit_names }: Named, l: number, k: number) =>
  unit_names[l].replace("{unit}", `${k + 1}`);

export function quantityName(named: Named, id: string): string {
  const { what, l, k, column } = parse(id);
  const source = isOfEdge(what) ? unitName(named, l - 1, column) : "";
  const key = `quantity.${what === "a" && l === 0 ? "x" : what}` as Key;
  return capitalised(t(key, { unit: unitName(named, l, k), source }));
}

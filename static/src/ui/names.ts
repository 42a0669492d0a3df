import type { Key } from "../model/messages";
import { isOfEdge, parse } from "../model/quantity";
import { t } from "./preferences";

const place = (l: number, depth: number) =>
  l === 0 ? "input" : l === depth ? "output" : depth === 2 ? "hidden" : "deep";

export const capitalised = (text: string) => text[0].toUpperCase() + text.slice(1);

export const layerTitle = (l: number, depth: number) =>
  t(l === 0 ? "ui.layer.input" : l === depth ? "ui.layer.output" : "ui.layer.hidden", { layer: l });

export const unitName = (l: number, k: number, depth: number) =>
  t(`unit.${place(l, depth)}`, { layer: l, unit: k + 1 });

export function quantityName(id: string, depth: number): string {
  const { what, l, k, column } = parse(id);
  const source = isOfEdge(what) ? unitName(l - 1, column, depth) : "";
  const key = `quantity.${what === "a" && l === 0 ? "x" : what}` as Key;
  return capitalised(t(key, { unit: unitName(l, k, depth), source }));
}

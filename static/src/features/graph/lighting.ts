/** A line of the program, its nodes and their terms in a formula light one another. */
import { signal } from "@preact/signals";
import { type DrawnNode, parseCell } from "../../model/graph/moment";
import { pointed } from "../../ui/pointing";

export const pointedLine = signal<number | null>(null);
export const pointedNode = signal<string | null>(null);

export function isLit({ id, lines: [first, last], numbers }: DrawnNode): boolean {
  const [line, cell] = [pointedLine.value, pointed.value && parseCell(pointed.value)];
  if (line !== null) return first <= line && line <= last;
  return id === pointedNode.value || numbers.some(({ node }) => cell && node === cell.node);
}

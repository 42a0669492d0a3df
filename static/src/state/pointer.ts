/** Which number is pointed at, and which one, or which layer, is open in the side panel. */
import { batch, effect, signal } from "@preact/signals";
import { stepId } from "./player";

export const pointed = signal<string | null>(null);
/** The numbers that were asked about in turn. The last is the open one. */
export const trail = signal<string[]>([]);
export const openLayer = signal<number | null>(null);

export function inspect(ids: string[], layer: number | null = null) {
  batch(() => {
    trail.value = ids;
    openLayer.value = layer;
  });
}

export const closePanel = () => inspect([]);

effect(() => {
  stepId.value;
  closePanel();
});

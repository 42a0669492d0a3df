import { computed } from "@preact/signals";
import { clamp, smooth } from "../../model/maths";
import { progress } from "../../state/player";

/** Values travel in the first part of a step, and its results appear as they arrive. */
export const travelled = computed(() => smooth(clamp(progress.value / 0.75, 0, 1)));
export const appeared = computed(() => clamp((progress.value - 0.6) / 0.3, 0, 1));

/** A worked pass that opens in place of the page that led to it. */
import { signal } from "@preact/signals";
import type { Blank, Problem, Viewed } from "../../model/types";
import { isEmbedded } from "../../ui/route";

export const solutionIsOpen = signal(false);

/** It gets an entry in the browser's history, so that Back returns to the problem. */
export function openSolution() {
  if (solutionIsOpen.peek()) return;
  if (!isEmbedded) history.pushState("solution", "");
  solutionIsOpen.value = true;
  scrollTo(0, 0);
}

export function closeSolution() {
  if (solutionIsOpen.peek() && history.state === "solution") history.back();
  solutionIsOpen.value = false;
}

export function leaveSolution() {
  solutionIsOpen.value = false;
}
addEventListener("popstate", leaveSolution);

/** Where the worked solution finds a blank, or else its start. */
export function solutionAt(problem: Problem, blank?: Blank): Viewed {
  const { experiment, graph, kind, notation, samples_as, decimals } = problem;
  const isShapes = kind === "shapes";
  const at = {
    step: blank?.step,
    quantity: isShapes ? null : blank?.quantity,
    ...(decimals > 3 && { digits: decimals }),
  };
  if (graph) return { graph, viewpoint: { ...at, inside: blank?.inside } } as Viewed;
  const view = isShapes ? { view: "matrices", by: "layer" } : { view: "diagram", by: "unit" };
  const viewpoint = { ...at, ...view, notation, samples_as, sample: blank?.sample };
  return { experiment, viewpoint } as Viewed;
}

/** The same number is the same thing everywhere: anything with `data-q` points at it. */

import { effect, signal } from "@preact/signals";
import { subjectOf } from "../model/quantity";

export const pointed = signal<string | null>(null);

export const quantityAt = ({ target }: Event) =>
  (target instanceof Element && target.closest("[data-q]")?.getAttribute("data-q")) || null;

export function lightWhatIsPointedAt() {
  for (const type of ["pointerover", "focusin"]) {
    addEventListener(type, (event) => {
      pointed.value = quantityAt(event);
    });
  }
  effect(() => {
    const subject = pointed.value && subjectOf(pointed.value);
    for (const element of document.querySelectorAll("[data-q]")) {
      element.toggleAttribute(
        "data-lit",
        subjectOf(element.getAttribute("data-q") ?? "") === subject,
      );
    }
  });
}

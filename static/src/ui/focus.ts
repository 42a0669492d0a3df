/** When what had the focus closes, the focus goes back to where it was before. */

const REMEMBERED = 50;
const earlier: HTMLElement[] = [];

/** The element itself; the button of the folded menu that holds it; or its like, drawn anew. */
function standInFor(element: HTMLElement): HTMLElement | null | undefined {
  if (element.matches(".panel")) return null;
  if (!element.isConnected)
    return element.matches(".numeral")
      ? document.querySelector<HTMLElement>(`.numeral[data-q="${element.dataset.q}"]`)
      : null;
  return element.closest("details:not([open])")?.querySelector("summary") ?? element;
}

export function returnFocus() {
  // A panel holds the focus only for want of the term that was opened in it.
  if (!document.activeElement?.matches("body, .panel")) return;
  for (const element of earlier.toReversed().map(standInFor)) {
    element?.focus({ preventScroll: true });
    if (element && document.activeElement === element) return;
  }
}

export function returnFocusAfterEscape() {
  addEventListener("focusin", ({ target }) => {
    earlier.push(target as HTMLElement);
    earlier.splice(0, earlier.length - REMEMBERED);
  });
  addEventListener("keyup", ({ key }) => key === "Escape" && requestAnimationFrame(returnFocus));
}

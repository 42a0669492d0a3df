/** Scrolls just far enough to show an element. Unlike `scrollIntoView`, it never moves the page of
 * a site that this one is inside. */
export function reveal(element?: Element | null) {
  for (let frame = element?.parentElement; element && frame; frame = frame.parentElement) {
    const isRoot = frame === document.documentElement;
    if (!isRoot && !/auto|scroll/.test(getComputedStyle(frame).overflow)) continue;
    const box = element.getBoundingClientRect();
    const room = isRoot
      ? new DOMRect(0, 0, innerWidth, innerHeight)
      : frame.getBoundingClientRect();
    const way = (before: number, after: number) => Math.min(before, Math.max(0, after));
    frame.scrollBy(
      way(box.left - room.left, box.right - room.right),
      way(box.top - room.top, box.bottom - room.bottom),
    );
  }
}

/** A frame takes the focus only once its reader has come into it. */
export function focusOn(element?: HTMLElement | null) {
  if (self !== top && !document.hasFocus()) return;
  element?.focus({ preventScroll: true });
  reveal(element);
}

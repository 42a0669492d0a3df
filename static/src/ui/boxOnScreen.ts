let isDivided: boolean | undefined;

/** WebKit, and Chrome before 128, divide what they measure by the CSS `zoom` in force. */
function dividesByZoom() {
  const probe = document.body.appendChild(document.createElement("div"));
  probe.style.cssText = "position: fixed; width: 100px; zoom: 2";
  const { width } = probe.getBoundingClientRect();
  probe.remove();
  return width < 150;
}

function zoomOf(element: Element | null): number {
  if (!element) return 1;
  return (Number(getComputedStyle(element).zoom) || 1) * zoomOf(element.parentElement);
}

/** Where an element that may be zoomed is, or some `part` of its text. */
export function boxOnScreen(element: Element, part: Element | Range = element) {
  isDivided ??= dividesByZoom();
  const zoom = isDivided ? zoomOf(element) : 1;
  const { x, y, width, height } = part.getBoundingClientRect();
  return new DOMRect(zoom * x, zoom * y, zoom * width, zoom * height);
}

/** Making content fit the room that it has. Each arrangement is CSS, chosen by `data-fit`. */

import { useLayoutEffect, useRef } from "preact/hooks";
import { clamp } from "../model/maths";
import { boxOnScreen } from "./boxOnScreen";

/** Runs `fit` after each render, and when the frame's size or the fonts change. */
function useFitting<E extends HTMLElement>(fit: (frame: E) => void) {
  const [ref, latest] = [useRef<E>(null), useRef(fit)];
  latest.current = fit;
  useLayoutEffect(() => {
    const frame = ref.current as E;
    fit(frame);
    // Measuring has asked for any font that is missing. WebKit fires no `loadingdone` for it.
    const { fonts } = frame.ownerDocument;
    if (fonts.status === "loading") fonts.ready.then(() => ref.current && latest.current(frame));
  });
  useLayoutEffect(() => {
    const frame = ref.current as E;
    let pending = 0;
    // In the next frame, since a change of size inside the observer would be an error.
    const again = () => {
      cancelAnimationFrame(pending);
      pending = requestAnimationFrame(() => latest.current(frame));
    };
    const observer = new ResizeObserver(again);
    observer.observe(frame);
    return () => {
      cancelAnimationFrame(pending);
      observer.disconnect();
    };
  }, []);
  return ref;
}

function centreOn(element?: Element | null, frame?: Element | null) {
  if (!element || !frame) return;
  const [inner, outer] = [boxOnScreen(element), boxOnScreen(frame)];
  frame.scrollBy(
    inner.x + inner.width / 2 - outer.x - outer.width / 2,
    inner.y + inner.height / 2 - outer.y - outer.height / 2,
  );
}

/** Zooms the frame's first child to fill it: in the first arrangement that allows `enough`, or
 * else in the best. Below `least`, it takes the one named `otherwise`, and scrolls to what is `.current`. */
export const useZoomToFit = (
  arrangements: string[],
  {
    least,
    enough,
    most,
    otherwise,
  }: Record<"least" | "enough" | "most", number> & { otherwise: string },
) =>
  useFitting<HTMLDivElement>((frame) => {
    const content = frame.firstElementChild as HTMLElement;
    content.style.zoom = "1";
    function zoomFor(name: string) {
      content.dataset.fit = name;
      const { offsetWidth, offsetHeight } = content;
      // A little is kept back, since type does not scale exactly.
      return 0.97 * Math.min(frame.offsetWidth / offsetWidth, frame.offsetHeight / offsetHeight);
    }
    const zooms = arrangements.map(zoomFor);
    const best = zooms.find((zoom) => zoom >= enough) ?? Math.max(...zooms);
    let zoom = zoomFor(best < least ? otherwise : arrangements[zooms.indexOf(best)]);
    // Hinted letters are whole pixels wide, which can take more than was kept back.
    for (let tries = 0; tries < 4; tries++, zoom *= 0.97) {
      zoom = clamp(zoom, least, most);
      content.style.zoom = `${zoom}`;
      if (zoom === least || frame.scrollWidth <= frame.clientWidth) break;
    }
    centreOn(content.querySelector(".current"), frame);
  });

/** Takes up the `squeezes` one after another, until nothing in the frame has to scroll. */
export const useSqueezeToFit = <E extends HTMLElement>(squeezes: string[]) =>
  useFitting<E>((frame) => {
    const overflows = () =>
      frame.scrollHeight > frame.clientHeight + 1 ||
      [...frame.querySelectorAll(".formulas p")].some((p) => p.scrollWidth > p.clientWidth + 2);
    frame.dataset.fit = "";
    for (const name of squeezes) if (overflows()) frame.dataset.fit += ` ${name}`;
  });

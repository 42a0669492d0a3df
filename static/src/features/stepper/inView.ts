/** On a phone the page is one column, which scrolls so that a step shows with its sentence. */

import { boxOnScreen } from "../../ui/boxOnScreen";

const isPhone = matchMedia("(width <= 820px)");

/** No further than to the picture's top; and never the page of a site that this one is inside. */
export function bringIntoView(panel: HTMLElement, isOverlaid: boolean) {
  const boxOf = (selector: string, within: ParentNode = document) => {
    const element = within.querySelector(selector);
    return element && boxOnScreen(element);
  };
  const [stage, transport] = [boxOf(".stage"), boxOf(".transport")];
  if (!isPhone.matches || !stage || panel.ownerDocument !== document) return;
  const needed = boxOf(".working p", panel) ?? boxOf("header", panel);
  const hidden = (needed?.bottom ?? 0) - (transport?.top ?? innerHeight);
  const toTop = ((!isOverlaid && boxOf(".scene")) || stage).top - 2;
  scrollBy(0, isOverlaid ? toTop : Math.min(Math.max(0, hidden), toTop));
}

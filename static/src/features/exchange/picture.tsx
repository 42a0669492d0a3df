/** The diagram at the present step, as a file that needs none of the page's style sheets. */

import { render } from "preact";
import { base64Of } from "../../api/tables";
import { sceneOf } from "../../model/scene";
import { PlayerContext } from "../../session/context";
import type { Player } from "../../session/player";
import { download } from "../../ui/download";
import { Picture } from "../diagram/Diagram";

const ROOM = { width: 1100, height: 620 };
const PNG_SCALE = 2;
const STYLES = [
  "fill",
  "fill-opacity",
  "stroke",
  "stroke-opacity",
  "stroke-width",
  "stroke-dasharray",
  "stroke-linecap",
  "font-size",
  "font-weight",
  "text-anchor",
];

async function fontFace(): Promise<string> {
  const rules = [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules]);
  const rule = rules.find(
    (other) => other instanceof CSSFontFaceRule && other.cssText.includes("Inter"),
  ) as CSSRule;
  const address = new URL(
    rule.cssText.match(/url\("(.*?)"\)/)?.[1] ?? "",
    rule.parentStyleSheet?.href ?? "",
  );
  const font = await base64Of(await (await fetch(address)).blob());
  return `@font-face{font-family:Inter;font-weight:100 900;src:url(data:font/woff2;base64,${font})}text{font-variant-numeric:tabular-nums}`;
}

async function svgFile(player: Player) {
  const { moment, pause } = player;
  if (!moment.value) throw new Error("there is no diagram");
  pause();
  const scene = sceneOf(moment.value, ROOM);
  const holder = document.body.appendChild(
    Object.assign(document.createElement("div"), { className: "diagram off-stage" }),
  );
  render(
    <PlayerContext.Provider value={player}>
      <Picture scene={scene} />
    </PlayerContext.Provider>,
    holder,
  );
  const drawn = holder.firstElementChild as SVGSVGElement;
  const copy = drawn.cloneNode(true) as SVGSVGElement;
  const copies = copy.querySelectorAll("*");
  drawn.querySelectorAll("*").forEach((element, i) => {
    const style = getComputedStyle(element);
    for (const name of ["class", "role", "tabindex", "aria-label"]) copies[i].removeAttribute(name);
    if (element.matches(".reach, .head rect, .numeral:not(.pill) rect")) copies[i].remove();
    else if (element.tagName !== "g")
      for (const name of STYLES)
        copies[i].setAttribute(name, style.getPropertyValue(name).replaceAll("px", ""));
  });
  const paper = getComputedStyle(holder).backgroundColor;
  render(null, holder);
  holder.remove();

  copy.insertAdjacentHTML(
    "afterbegin",
    `<style>${await fontFace()}</style><rect width="100%" height="100%" fill="${paper}"/>`,
  );
  copy.setAttribute("font-family", "Inter, Arial, sans-serif");
  return new Blob([new XMLSerializer().serializeToString(copy)], { type: "image/svg+xml" });
}

export const saveSvg = async (player: Player) => download("diagram.svg", await svgFile(player));

export async function savePng(player: Player) {
  const image = Object.assign(new Image(), {
    src: `data:image/svg+xml;base64,${await base64Of(await svgFile(player))}`,
  });
  await image.decode();
  const canvas = new OffscreenCanvas(PNG_SCALE * image.width, PNG_SCALE * image.height);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  download("diagram.png", await canvas.convertToBlob());
}

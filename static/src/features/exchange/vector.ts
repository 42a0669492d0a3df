/** What a browser has laid out, as plain SVG shapes and text. Slide programs and drawing programs
 * open those, and would leave a `foreignObject` blank. */

import { base64Of } from "../../api/tables";
import { boxOnScreen } from "../../ui/boxOnScreen";

const SHAPE_STYLES = [
  ...["fill", "fill-opacity", "stroke", "stroke-opacity", "stroke-width", "stroke-dasharray"],
  ...["stroke-linecap", "font-size", "font-weight", "text-anchor", "paint-order", "vector-effect"],
  "opacity",
];
const UNSEEN = ".katex-mathml, .unseen, .reach, .head rect, .numeral:not(.pill) rect, title";
const TABULAR = "font-variant-numeric:tabular-nums";
const SIDES = ["top", "right", "bottom", "left"] as const;

type Box = Pick<DOMRect, "x" | "y" | "width" | "height">;

const round = (value: unknown) => (typeof value === "number" ? Number(value.toFixed(2)) : value);

function shape(name: string, attributes: object, ...children: (Node | string)[]) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes))
    element.setAttribute(key, `${round(value)}`);
  element.append(...children);
  return element;
}

const boxOf = ({ x, y, width, height }: Box) => ({ x, y, width, height });
const styleOf = (element: Element, pseudo?: string) =>
  (element.ownerDocument.defaultView as Window).getComputedStyle(element, pseudo);

/** A mixed colour comes as color(srgb …), which other programs do not read. */
function paint(property: "fill" | "stroke", colour: string) {
  const [r, g, b, alpha = 1] = (colour.match(/[\d.]+/g) ?? []).map(Number);
  const parts = [r, g, b].map((part) => Math.round(colour.startsWith("color") ? 255 * part : part));
  return alpha ? { [property]: `rgb(${parts})`, [`${property}-opacity`]: alpha } : null;
}

function frameOf(box: Box, style: CSSStyleDeclaration, zoom: number): Element[] {
  const { x, y, width, height } = box;
  const rx = Math.min(zoom * Number.parseFloat(style.borderTopLeftRadius), height / 2, width / 2);
  const [right, bottom] = [x + width, y + height];
  const widths = SIDES.map((side) =>
    Number.parseFloat(style.getPropertyValue(`border-${side}-width`)),
  );
  const line = (side: number) => {
    const ink =
      widths[side] && paint("stroke", style.getPropertyValue(`border-${SIDES[side]}-color`));
    const dashes = style.getPropertyValue(`border-${SIDES[side]}-style`) !== "solid" && {
      "stroke-dasharray": "3 2",
    };
    return ink && { ...ink, ...dashes, fill: "none", "stroke-width": zoom * widths[side] };
  };
  const sides = [
    `M${x} ${y}H${right}`,
    `M${right - rx} ${y}q${rx} 0 ${rx} ${rx}V${bottom - rx}q0 ${rx} ${-rx} ${rx}`,
    `M${x} ${bottom}H${right}`,
    `M${x + rx} ${y}q${-rx} 0 ${-rx} ${rx}V${bottom - rx}q0 ${rx} ${rx} ${rx}`,
  ];
  const rect = (look: object | null | 0) => look && shape("rect", { ...boxOf(box), rx, ...look });
  const borders = widths.every(Boolean)
    ? [rect(line(0))]
    : sides.map((d, side) => line(side) && shape("path", { d, ...(line(side) as object) }));
  return [rect(paint("fill", style.backgroundColor)), ...borders].filter(Boolean) as Element[];
}

/** An arrow's shaft or head, or a bar: a pseudo-element that is placed, and has no text. */
function ornamentOf(owner: Element, pseudo: string, zoom: number): Element[] {
  const style = styleOf(owner, pseudo);
  if (style.content !== '""' || style.position !== "absolute") return [];
  const [x, y, width, height] = [style.left, style.top, style.width, style.height].map(
    Number.parseFloat,
  );
  const [ox, oy] = style.transformOrigin.split(" ").map(Number.parseFloat);
  const [outer, turn] = [boxOnScreen(owner), Number.parseFloat(style.rotate) || 0];
  const transform = `translate(${outer.x} ${outer.y}) scale(${zoom}) translate(${x + ox} ${y + oy})
    rotate(${turn}) ${style.transform.replace("none", "")}`;
  return [shape("g", { transform }, ...frameOf({ x: -ox, y: -oy, width, height }, style, 1))];
}

const ruler = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;

function textAt(words: string, box: Box, style: CSSStyleDeclaration, zoom: number, isInk = true) {
  const size = zoom * Number.parseFloat(style.fontSize);
  ruler.font = `${style.fontStyle} ${style.fontWeight} ${size}px ${style.fontFamily}`;
  const { fontBoundingBoxAscent: up, fontBoundingBoxDescent: down } = ruler.measureText(words);
  return shape(
    "text",
    {
      x: isInk ? box.x : box.x + box.width / 2,
      y: box.y + (box.height + up - down) / 2,
      // Held to its width, in case the font is another one where the file is opened.
      ...(isInk ? words.length > 1 && { textLength: box.width } : { "text-anchor": "middle" }),
      ...paint("fill", style.color),
      ...{ "font-size": size, "font-weight": style.fontWeight, "font-style": style.fontStyle },
      "font-family": style.fontFamily,
      ...(style.fontVariantNumeric === "tabular-nums" && { style: TABULAR }),
    },
    words,
  );
}

/** A `text` for each line that the browser has broken it into. */
function linesOf(node: Text, style: CSSStyleDeclaration, zoom: number): Element[] {
  const range = node.ownerDocument.createRange();
  const measured = (start: number, end: number) => {
    range.setStart(node, start);
    range.setEnd(node, end);
    return boxOnScreen(node.parentElement as Element, range);
  };
  const lines: { start: number; end: number; top: number }[] = [];
  for (const { index: start, 0: letter } of node.data.matchAll(/[^\s\u200b]/gu)) {
    const [end, last] = [start + letter.length, lines.at(-1)];
    const { top } = measured(start, end);
    if (last && Math.abs(last.top - top) < 4) last.end = end;
    else lines.push({ start, end, top });
  }
  return lines.map(({ start, end }) =>
    textAt(node.data.slice(start, end), measured(start, end), style, zoom),
  );
}

function drawingOf(svg: Element): Element {
  const copy = svg.cloneNode(true) as Element;
  const copies = [copy, ...copy.querySelectorAll("*")];
  for (const [i, element] of [svg, ...svg.querySelectorAll("*")].entries()) {
    const style = styleOf(element);
    if (element.matches(UNSEEN)) copies[i].remove();
    for (const name of copies[i].getAttributeNames())
      if (/^(class|role|style|tabindex|aria-|data-)/.test(name)) copies[i].removeAttribute(name);
    for (const name of element.matches("g, svg") ? ["opacity"] : SHAPE_STYLES)
      copies[i].setAttribute(name, style.getPropertyValue(name).replaceAll("px", ""));
  }
  const place = {
    ...boxOf(boxOnScreen(svg)),
    "font-family": styleOf(svg).fontFamily,
    style: TABULAR,
  };
  for (const [name, value] of Object.entries(place)) copy.setAttribute(name, `${round(value)}`);
  return copy;
}

function shapesOf(element: Element, leftOut: string, outerZoom: number): Element[] {
  const [style, box] = [styleOf(element), boxOnScreen(element)];
  if (element.matches(`${UNSEEN}, ${leftOut}`) || style.display === "none") return [];
  const zoom = outerZoom * (Number(style.zoom) || 1);
  if (element.matches("svg")) return [...frameOf(box, style, zoom), drawingOf(element)];
  if (element.matches("input"))
    return [textAt((element as HTMLInputElement).value, box, style, zoom, false)];
  if (element.matches("canvas")) {
    const href = (element as HTMLCanvasElement).toDataURL();
    const look = { opacity: style.opacity, style: `image-rendering:${style.imageRendering}` };
    return [shape("image", { ...boxOf(box), ...look, href, preserveAspectRatio: "none" })];
  }
  const inside = [...element.childNodes].flatMap((node) =>
    node.nodeType === Node.ELEMENT_NODE
      ? shapesOf(node as Element, leftOut, zoom)
      : node.nodeType === Node.TEXT_NODE && style.color !== "rgba(0, 0, 0, 0)"
        ? linesOf(node as Text, style, zoom)
        : [],
  );
  const viewBox = Object.values(boxOf(box)).map(round).join(" ");
  const isCut = style.overflowX !== "visible" && inside.length > 0;
  return [
    ...(style.display === "contents" ? [] : frameOf(box, style, zoom)),
    ...["::before", "::after"].flatMap((pseudo) => ornamentOf(element, pseudo, zoom)),
    ...(isCut ? [shape("svg", { ...boxOf(box), viewBox }, ...inside)] : inside),
  ];
}

/** Those elements, side by side as they stand, but for what matches `leftOut`. */
export function svgOf(elements: Element[], leftOut: string): Element {
  const boxes = elements.map((element) => boxOnScreen(element));
  const [x, y] = (["x", "y"] as const).map((axis) => Math.min(...boxes.map((box) => box[axis])));
  const width = Math.ceil(Math.max(...boxes.map(({ right }) => right)) - x);
  const height = Math.ceil(Math.max(...boxes.map(({ bottom }) => bottom)) - y);
  const paper = paint("fill", styleOf(elements[0].ownerDocument.documentElement).backgroundColor);
  return shape(
    "svg",
    {
      width,
      height,
      viewBox: `${x} ${y} ${width} ${height}`,
    },
    shape("rect", { x, y, width, height, ...paper }),
    ...elements.flatMap((element) => shapesOf(element, leftOut, 1)),
  );
}

/** The page's own fonts that `markup` uses, as a style sheet that holds them. */
export async function fontsFor(markup: string): Promise<string> {
  const rules = [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules]);
  const faces = rules
    .filter((rule) => rule instanceof CSSFontFaceRule)
    .filter(({ style }) =>
      markup.includes(style.getPropertyValue("font-family").replaceAll('"', "")),
    )
    .map(async ({ cssText, parentStyleSheet }) => {
      const [link, path] = cssText.match(/url\("(.*?)"\)/) ?? ["", ""];
      const font = await (
        await fetch(new URL(path, parentStyleSheet?.href ?? location.href))
      ).blob();
      return cssText.replace(link, `url(data:font/woff2;base64,${await base64Of(font)})`);
    });
  return (await Promise.all(faces)).join("");
}

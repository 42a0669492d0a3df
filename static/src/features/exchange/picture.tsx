/** The view as a picture, and a pass or a lesson as slides: files that need nothing of the page. */
import type { ComponentChild } from "preact";

import { base64Of } from "../../api/tables";
import type { Viewed } from "../../model/types";
import { language, t } from "../../preferences";
import type { Session } from "../../session/session";
import { createSession } from "../../session/session";
import { download } from "../../ui/download";
import { tell } from "../../ui/status";
import { ExplorerOf } from "../course/Explorer";
import { SceneView } from "../course/Lessons";
import { openScene } from "../course/scene";
import type { Visit } from "../course/tour";
import { offStage, SLIDE } from "./offStage";
import { fontsFor, svgOf } from "./vector";

const PNG_SCALE = 2;
const VIEWS = ".code, .stage, .side-by-side, .network, .output, .curves, .lanes, .tool";
const CONTROLS = `.lines textarea, .descent > .controls, .switch, .segmented, .rule-menu, .editor .controls, .chips, .toggle, .square, select,
  input[type=range], .link.hint, .grid .link, .foot .hint, .output > .hint, .matrix-view > .hint`;

const textOf = (svg: Element) => new XMLSerializer().serializeToString(svg);
const viewsIn = (root: ParentNode) => [...root.querySelectorAll(VIEWS)];

/** The same again, in a session that can be stepped through without moving the user's. */
async function copyOf(session: Session) {
  const copy = createSession();
  await copy.open(session.snapshot() as Viewed);
  return copy;
}

/** A pass is drawn afresh with room enough. Anything else is taken as it stands. */
async function pictureOf(session: Session | null): Promise<Element> {
  if (!session || !document.querySelector("main:is(.stepper, .compare)"))
    return svgOf(viewsIn(document), CONTROLS);
  const view = <ExplorerOf session={await copyOf(session)} />;
  return offStage("picture", async ({ show, grow }) => {
    const parts = (await show(view)).querySelectorAll(".side-by-side, .values-view, .room");
    grow(Math.max(0, ...[...parts].map((part) => part.scrollHeight - part.clientHeight)));
    return svgOf(viewsIn(await show(view)), CONTROLS);
  });
}

async function svgFile(session: Session | null) {
  const svg = await pictureOf(session);
  const style = document.createElementNS(svg.namespaceURI, "style");
  style.append(await fontsFor(textOf(svg)));
  svg.prepend(style);
  return new Blob([textOf(svg)], { type: "image/svg+xml" });
}

export const saveSvg = async (session: Session | null) =>
  download("picture.svg", await svgFile(session));

export async function savePng(session: Session | null) {
  const image = Object.assign(new Image(), {
    src: `data:image/svg+xml;base64,${await base64Of(await svgFile(session))}`,
  });
  await image.decode();
  const canvas = new OffscreenCanvas(PNG_SCALE * image.width, PNG_SCALE * image.height);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  download("picture.png", await canvas.convertToBlob());
}

/** A browser pages through it with any clicker, and prints it as a PDF with a slide to a page. */
async function saveSlides(views: AsyncIterable<ComponentChild>) {
  const slides: string[] = [];
  await offStage("slide", async ({ show }) => {
    for await (const view of views) {
      tell(t("ui.export.slides.progress", { count: slides.length + 1 }));
      slides.push(textOf(svgOf([await show(view)], ".link.hint")));
    }
  });
  const markup = slides.join("\n");
  const page = `<!doctype html><html lang="${language.peek()}"><meta charset="utf-8">
<title>Backprop Explorer</title><style>${await fontsFor(markup)}
@page { size: ${SLIDE.width}px ${SLIDE.height}px; margin: 0 }
html { scroll-snap-type: y mandatory } body { margin: 0 }
body > svg { display: block; width: 100%; height: 100vh; scroll-snap-align: start; break-inside: avoid }
</style><body>${markup}`;
  download("slides.html", new Blob([page], { type: "text/html" }));
  tell(t("ui.export.slides.done", { count: slides.length }));
}

export async function savePassAsSlides(session: Session) {
  const copy = await copyOf(session);
  async function* steps() {
    if (copy.page.value === "compare") copy.go("step");
    const { view, moment, closePanel, seek } = copy.playerInView.value;
    if (view.value === "values" || view.value === "descent") view.value = "diagram";
    for (const index of moment.value?.trace.timeline.keys() ?? []) {
      closePanel();
      seek(index);
      yield <ExplorerOf session={copy} />;
    }
  }
  await saveSlides(steps());
}

/** The lesson after each press of the clicker. */
export async function* pressesOf(from: Visit) {
  for (const [index, shown] of from.lesson.scenes.entries()) {
    const scene = await openScene(shown);
    const view = () => <SceneView visit={{ ...from, index, scene }} />;
    await scene.finish();
    yield view();
    for await (const _ of scene.beats()) {
      scene.session.playerInView.value.pause();
      yield view();
    }
  }
}

export const saveLessonAsSlides = (from: Visit) => saveSlides(pressesOf(from));

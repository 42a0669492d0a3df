/** A window out of sight, the size of a slide, so that a file looks the same from any device. */
import { type ComponentChild, render } from "preact";
import { language } from "../../preferences";
import { OffStage } from "../../ui/hall";
import { waits } from "../../ui/status";

export const SLIDE = { width: 1280, height: 720 };

const nextFrame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));

export interface Backstage {
  /** Resolves with the window's content, once the view has come to rest. */
  show(view: ComponentChild): Promise<HTMLElement>;
  grow(by: number): void;
}

export async function offStage<T>(
  kind: "picture" | "slide",
  use: (stage: Backstage) => Promise<T>,
) {
  const frame = Object.assign(document.createElement("iframe"), {
    className: "off-stage",
    inert: true,
    ...SLIDE,
  });
  document.body.append(frame);
  const inner = frame.contentDocument as Document;
  inner.write(`<!doctype html><html lang="${language.peek()}" data-theme="light"
    class="presenting still ${kind}"><body><div id="app"></div>`);
  inner.close();
  const root = inner.getElementById("app") as HTMLElement;

  async function show(view: ComponentChild) {
    render(<OffStage.Provider value>{view}</OffStage.Provider>, root);
    do await Promise.all([nextFrame(), inner.fonts.ready]);
    while (waits.peek() || inner.fonts.status !== "loaded");
    await nextFrame(); // in which it is fitted to its room
    return root;
  }

  try {
    const style = document.styleSheets[0].ownerNode?.cloneNode(true) as HTMLElement;
    await new Promise((onload, onerror) =>
      inner.head.append(Object.assign(style, { onload, onerror })),
    );
    return await use({ show, grow: (by) => frame.setAttribute("height", `${SLIDE.height + by}`) });
  } finally {
    render(null, root);
    frame.remove();
  }
}

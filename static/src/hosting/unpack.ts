/** Starts a static site or an offline page. Its parts are compressed, and so small whatever serves
 * them: each is a site's file or, in an offline page, base64. */
import { fetched, rootOfPage, unpacked } from "./files";

const parts = document.getElementById("packed")?.dataset ?? {};
const isSite = parts.script?.endsWith(".bin");

async function textOf(part = "") {
  const bytes = () => Uint8Array.from(atob(part), (letter) => letter.charCodeAt(0));
  return unpacked(isSite ? await fetched(part, rootOfPage()) : new Blob([bytes()]).stream()).text();
}

async function start(app: HTMLElement) {
  try {
    const [style, script, hosting] = await Promise.all(
      [parts.style, parts.script, parts.hosting].map(textOf),
    );
    Object.assign(self, { hosting: JSON.parse(hosting) });
    const code = isSite
      ? { src: URL.createObjectURL(new Blob([script], { type: "text/javascript" })) }
      : { textContent: script };
    document.head.append(
      Object.assign(document.createElement("style"), { textContent: style }),
      Object.assign(document.createElement("script"), code),
    );
  } catch {
    app.textContent = app.dataset.failure ?? "";
  }
}

const app = document.getElementById("app");
if (app) start(app);

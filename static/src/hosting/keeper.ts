/** The service worker: it keeps one whole release of the site, for use with no network. Online, the
 * page comes from the host, and names the files of its own release. */
import { cacheOf, fetched } from "./files";

const PATIENCE_MS = 3000;

interface Lasting extends Event {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

const { site, registration, clients } = self as unknown as {
  site: { page: string; files: string[] };
  registration: { scope: string };
  clients: { claim(): Promise<void> };
};
const root = registration.scope;
const on = (type: string, listener: (event: Lasting) => void) =>
  addEventListener(type, listener as EventListener);

async function keepAll() {
  const cache = await cacheOf(root);
  for (const path of site.files)
    if (!(await cache.match(root + path))) {
      await cache.put(root + path, new Response(await fetched(path, root), typed(path)));
    }
}

const typed = (path: string) => ({
  headers: { "Content-Type": TYPES[path.replace(/.*\./, "")] ?? "application/octet-stream" },
});
const TYPES: Record<string, string> = {
  js: "text/javascript",
  svg: "image/svg+xml",
  html: "text/html; charset=utf-8",
};

/** It takes over only once no tab has the last release open. */
async function forgetOthers() {
  const cache = await cacheOf(root);
  for (const { url } of await cache.keys())
    if (!site.files.includes(url.slice(root.length))) await cache.delete(url);
  await clients.claim();
}

async function page(address: string) {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const fresh = await fetch(address, { cache: "no-cache", signal }).catch(() => null);
  return fresh?.ok && !fresh.redirected ? fresh : new Response(site.page, typed(".html"));
}

on("install", (event) => event.waitUntil(keepAll()));
on("activate", (event) => event.waitUntil(forgetOthers()));
on("fetch", (event) => {
  const [address] = event.request.url.split(/[?#]/);
  if (address === root || address === `${root}index.html`) event.respondWith(page(address));
  else if (address.startsWith(`${root}backprop-files/`))
    event.respondWith(
      cacheOf(root).then(async (cache) => (await cache.match(address)) ?? fetch(event.request)),
    );
});

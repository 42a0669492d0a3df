import { batch, computed, signal } from "@preact/signals";

export const PAGES = ["step", "compare", "train", "lessons", "practice"] as const;
export type Page = (typeof PAGES)[number];
export type Explorer = "step" | "compare" | "train";

const named = () => PAGES.find((name) => location.hash.split("/")[0] === `#${name}`);

export const page = signal<Page>(named() ?? "step");
/** What follows the page's name in the address: a lesson and its scene, or a problem. */
export const place = signal(location.hash.split("/").slice(1));
/** The explorer that a lesson or a worked solution has borrowed. Nothing in it is saved. */
export const guest = signal<Explorer | null>(null);
export const inView = computed(() => guest.value ?? page.value);

export function navigate(to: Page, ...parts: (string | number)[]) {
  if (!isEmbedded) location.hash = [to, ...parts].join("/");
  arrive(to, parts.map(String));
}

function arrive(at: Page, parts: string[]) {
  batch(() => {
    page.value = at;
    if (`${parts}` !== `${place.value}`) place.value = parts;
  });
}

export function go(to: Explorer) {
  if (guest.value) guest.value = to;
  else navigate(to);
}

addEventListener("hashchange", () => {
  if (!location.hash || named()) arrive(named() ?? "step", location.hash.split("/").slice(1));
});

export const HIDEABLE = ["header", "toolbar", "views", "panel", "transport"] as const;

const query = new URLSearchParams(location.search);
export const isEmbedded = query.has("embed");
export const hidden = HIDEABLE.filter((part) => query.get("embed")?.split(",").includes(part));

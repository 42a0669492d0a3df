import { signal } from "@preact/signals";

export const PAGES = ["step", "compare", "train"] as const;
export type Page = (typeof PAGES)[number];

const named = () => PAGES.find((name) => location.hash === `#${name}`);

export const page = signal<Page>(named() ?? "step");

export function go(to: Page) {
  if (!isEmbedded) location.hash = to;
  page.value = to;
}

addEventListener("hashchange", () => {
  page.value = location.hash ? (named() ?? page.value) : "step";
});

export const HIDEABLE = ["header", "toolbar", "views", "panel", "transport"] as const;

const query = new URLSearchParams(location.search);
export const isEmbedded = query.has("embed");
export const hidden = HIDEABLE.filter((part) => query.get("embed")?.split(",").includes(part));

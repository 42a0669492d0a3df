import { signal } from "@preact/signals";

export const PAGES = ["step", "compare", "train"] as const;
export type Page = (typeof PAGES)[number];

const named = () => PAGES.find((name) => location.hash === `#${name}`) ?? "step";

export const page = signal<Page>(named());

export function go(to: Page) {
  location.hash = to;
  page.value = to;
}

addEventListener("hashchange", () => {
  page.value = named();
});

import { batch, signal } from "@preact/signals";
import { isOffline } from "../hosting/hosting";
import { LINK_PREFIX } from "../model/link";

export const PAGES = ["step", "graph", "compare", "train", "lessons", "practice"] as const;
export type Page = (typeof PAGES)[number];

const named = () => PAGES.find((name) => location.hash.split("/")[0] === `#${name}`);

export const page = signal<Page>(named() ?? "step");
/** What follows the page's name in the address: a lesson and its scene, or a problem. */
export const place = signal(location.hash.split("/").slice(1));
export function navigate(to: Page, ...parts: (string | number)[]) {
  const address = `#${[to, ...parts].join("/")}`;
  // Once a link has opened the work is the reader's own, and Back must not open the link again.
  const go = location.hash.startsWith(LINK_PREFIX)
    ? replaceAddress
    : location.assign.bind(location);
  if (!isEmbedded) go(address);
  arrive(to, parts.map(String));
}

const replaceAddress = (address: string) => history.replaceState(null, "", address);

function arrive(at: Page, parts: string[]) {
  batch(() => {
    page.value = at;
    if (`${parts}` !== `${place.value}`) place.value = parts;
  });
}

/** Says more exactly where the page is, with no new entry in the browser's history. */
export function settleAt(...parts: (string | number)[]) {
  if (!isEmbedded) replaceAddress(`#${[page.peek(), ...parts].join("/")}`);
  arrive(page.peek(), parts.map(String));
}

addEventListener("hashchange", () => {
  if (!location.hash || named()) arrive(named() ?? "step", location.hash.split("/").slice(1));
});

export const HIDEABLE = ["header", "toolbar", "views", "panel", "transport"] as const;

const query = new URLSearchParams(location.search);
const wantedHidden = isOffline ? "header,toolbar" : query.get("embed");
export const isEmbedded = wantedHidden !== null;
export const hidden = HIDEABLE.filter((part) => wantedHidden?.split(",").includes(part));

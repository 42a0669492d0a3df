import { expect, test } from "vitest";
import { fileIn, fragmentOf, LINK_PREFIX } from "./link";

const JSON_TEXT = JSON.stringify({
  name: "오차",
  weights: Array.from({ length: 40 }, (_, i) => Math.sin(i)),
});
const read = async (fragment) => (await fileIn(fragment))?.text() ?? null;

test("a link reads back, even as an email mangles it", async () => {
  const fragment = await fragmentOf(JSON_TEXT);
  expect(await read(fragment)).toBe(JSON_TEXT);
  expect(await read(`${fragment.slice(0, 70)}%20${fragment.slice(70)}.`)).toBe(JSON_TEXT);
});

test("a link that is cut or changed anywhere never gives another file", async () => {
  const fragment = await fragmentOf(JSON_TEXT);
  for (let at = LINK_PREFIX.length; at < fragment.length; at++) {
    expect(await read(fragment.slice(0, at))).toBeNull();
    const changed =
      fragment.slice(0, at) + (fragment[at] === "A" ? "b" : "A") + fragment.slice(at + 1);
    expect([null, JSON_TEXT]).toContain(await read(changed));
  }
});

test("a link that unpacks to too much is refused", async () => {
  expect(await read(await fragmentOf("0".repeat(6_000_000)))).toBeNull();
});

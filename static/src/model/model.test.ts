import { expect, test } from "vitest";
import cases from "../../../tests/number_formats.json";
import { formatNumber } from "./format";
import { layOut } from "./layout";
import { range, sum } from "./maths";
import { message, preferredLanguage } from "./messages";
import { nearestStep } from "./moment";
import { overlap, place } from "./placement";
import { subjectOf } from "./quantity";
import { stacked } from "./scene/edges";

test.each(cases)("%d with %d decimals is %s, as on the server", (value, digits, text) => {
  expect(formatNumber(value, digits)).toBe(text);
});

test("ribbons are as wide as their share, and lie side by side", () => {
  const [[small, large]] = stacked([[0.2, -0.8]], 40);
  expect([small.width, large.width]).toEqual([8, 32]);
  expect(small.offsets[1] + small.width / 2).toBeCloseTo(large.offsets[1] - large.width / 2);
  expect(sum(stacked([[0, 0]], 40)[0].map(({ width }) => width))).toBe(0);
});

test("labels are placed apart, or not at all", () => {
  const fan = (count) =>
    range(count).map((i) => ({
      width: 50,
      height: 20,
      curve: { from: { x: 0, y: 30 * i }, to: { x: 150, y: 0 } },
    }));
  const placed = place(fan(4), 0.8, []);
  expect(
    placed.filter((one) => placed.some((other) => one !== other && overlap(one, other))),
  ).toEqual([]);
  expect(place(fan(2), 0.5, [{ x: 75, y: 0, width: 200, height: 200 }])).toBeNull();
});

test("a network too large for its room gets more room, not overlapping units", () => {
  const layout = layOut(Array(20).fill(10), { width: 370, height: 200 }, false);
  expect(layout.gap).toBeGreaterThan(layout.node.width);
  expect(layout.y(0, 1) - layout.y(0, 0)).toBeGreaterThan(layout.node.height);
});

test("a place carries over to another timeline", () => {
  const timeline = ["inputs:0", "sum:1", "split:2", "split:1"].map((id) => ({
    id,
    kind: id.split(":")[0],
    layer: Number(id.split(":")[1]),
  }));
  expect(["split:1:3", "split:7", "update:1"].map((id) => nearestStep(timeline, id))).toEqual([
    3, 2, 0,
  ]);
});

test("an edge's numbers are one subject", () => {
  expect(subjectOf("flows:2:0:1:0")).toBe(subjectOf("weights:2:0:1"));
  expect(subjectOf("z:2:0:1")).not.toBe(subjectOf("a:2:0:1"));
});

test("messages", () => {
  expect([1, 2].map((count) => message("en", "ui.units", { count }))).toEqual([
    "1 unit",
    "2 units",
  ]);
  expect([["fr", "ko-KR", "en"], ["de"]].map(preferredLanguage)).toEqual(["ko", "en"]);
});

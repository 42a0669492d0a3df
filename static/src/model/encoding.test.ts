import { expect, test } from "vitest";
import { cellOf, shortened } from "./encoding";
import { textWidth } from "./layout";

test.each([
  [["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "x"]],
  [
    [
      "attended the lectures=no",
      "attended the lectures=yes",
      "attended the labs=no",
      "attended the labs=yes",
    ],
  ],
  [["measurement of week 11", "measurement of week 12", "measurement of week 1"]],
  [["중간고사 수학 영역 점수", "중간고사 국어 영역 점수", "중간고사 국어 영역 등급"]],
])("long names stay apart: %s", (names) => {
  for (const ems of [6, 8, 11]) {
    const short = shortened(names, ems);
    expect(new Set(short).size, `${short}`).toBe(names.length);
    expect(Math.max(...short.map((name) => 0.86 * textWidth(name, 1)))).toBeLessThanOrEqual(ems);
  }
});

test("a scaled number is shown in its column's unit", () => {
  expect(cellOf({ mean: 0.3, spread: 0.1, unit: "mm" }, [-3])).toBe("0 mm");
  expect(cellOf({ mean: 0.5, spread: 0.1, unit: "%" }, [1])).toBe("60%");
  expect(cellOf({ categories: ["no", "yes"] }, [0.7])).toBe("yes");
  expect(cellOf({ categories: ["no", "yes"], has_gaps: true }, [0, 0, 1])).toBe("?");
});

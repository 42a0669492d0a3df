/** An edge's curve. It leaves and arrives along the flow, and never overshoots a point between. */
import type { Point } from "../layout";
import { clamp, mix } from "../maths";

export interface Course {
  path: string;
  /** From 0 at the source to 1 at the target. */
  at(share: number): Point;
}

export function courseThrough(points: Point[], along: "x" | "y"): Course {
  const across = along === "x" ? "y" : "x";
  const run = (i: number) => points[i + 1][along] - points[i][along];
  const slope = (i: number) => (points[i + 1][across] - points[i][across]) / (run(i) || 1);
  function tangent(i: number): number {
    if (i === 0 || i === points.length - 1) return 0;
    const [before, after] = [slope(i - 1), slope(i)];
    return before * after > 0 ? (3 * before * after) / (before + after) : 0;
  }
  const handle = (i: number, reach: number) =>
    ({
      [along]: points[i][along] + reach,
      [across]: points[i][across] + reach * tangent(i),
    }) as unknown as Point;
  const reach = points.length > 2 ? 1 / 3 : 1 / 2;
  const curves = points
    .slice(1)
    .map((end, i) => [points[i], handle(i, run(i) * reach), handle(i + 1, -run(i) * reach), end]);
  const text = ({ x, y }: Point) => `${x.toFixed(1)} ${y.toFixed(1)}`;

  function at(share: number): Point {
    const wanted = mix(points[0][along], points[points.length - 1][along], share);
    const i = Math.max(
      0,
      curves.findLastIndex(([start]) => start[along] <= wanted),
    );
    const t = clamp((wanted - points[i][along]) / (run(i) || 1), 0, 1);
    const weights = [(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t ** 3];
    const blend = (axis: "x" | "y") =>
      curves[i].reduce((sum, p, k) => sum + weights[k] * p[axis], 0);
    return { x: blend("x"), y: blend("y") };
  }

  return {
    path: `M${text(points[0])}${curves.map(([, ...rest]) => `C${rest.map(text)}`).join("")}`,
    at,
  };
}

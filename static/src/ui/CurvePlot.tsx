import { formatNumber, toneOf } from "../model/format";
import type { Point } from "../model/layout";
import type { Schemas } from "../model/types";
import { t } from "../preferences";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [360, 150, 58, 14, 10, 22];

interface Props {
  caption: string;
  xs: number[];
  ys: number[];
  points: (Point & { slope: number })[];
  moved?: Point;
  axis: string;
}

/** A curve, points on it with their tangents, and the step taken from one. */
function CurvePlot({ caption, xs, ys, points, moved, axis }: Props) {
  const [left, right, low, high] = [
    xs[0],
    xs[xs.length - 1],
    Math.min(...ys, ...points.map(({ y }) => y)),
    Math.max(...ys, ...points.map(({ y }) => y)),
  ];
  const x = (value: number) => LEFT + ((WIDTH - LEFT - RIGHT) * (value - left)) / (right - left);
  const y = (value: number) =>
    HEIGHT -
    BOTTOM -
    6 -
    (HEIGHT - TOP - BOTTOM - 12) * (high > low ? (value - low) / (high - low) : 0.5);
  const reach = (right - left) / 4;
  function tangent({ slope, ...at }: Props["points"][number]) {
    const angle = Math.atan2(
      high > low ? y(at.y + slope * reach) - y(at.y) : 0,
      x(at.x + reach) - x(at.x),
    );
    const [dx, dy] = [Math.cos(angle), Math.sin(angle)].map(
      (part) => (part * 56) / Math.sqrt(points.length),
    );
    return `M${x(at.x) - dx} ${y(at.y) - dy}l${2 * dx} ${2 * dy}`;
  }
  const places =
    [3, 4, 5, 6, 8].find((digits) => formatNumber(low, digits) !== formatNumber(high, digits)) ?? 3;
  return (
    <figure class="plot">
      <svg viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label={caption}>
        <path class="axis" d={`M${LEFT} ${TOP}V${HEIGHT - BOTTOM}H${WIDTH - RIGHT}`} />
        <polyline
          class="curve"
          points={xs.map((value, i) => `${x(value)},${y(ys[i])}`).join(" ")}
        />
        {moved && <circle class="moved" cx={x(moved.x)} cy={y(moved.y)} r="5.5" />}
        {points.map((at, i) => (
          <g key={i}>
            <path class="guide" d={`M${x(at.x)} ${HEIGHT - BOTTOM}V${y(at.y)}H${LEFT}`} />
            <path class={`tangent ${toneOf(at.slope)}`} d={tangent(at)} />
            <circle class="here" cx={x(at.x)} cy={y(at.y)} r="4" />
            {points.length > 1 && (
              <text x={x(at.x) + 5} y={y(at.y) + 16}>
                {i + 1}
              </text>
            )}
          </g>
        ))}
        {[...new Set([low, high])].map((value) => (
          <text key={value} x={LEFT - 6} y={y(value) + 4} text-anchor="end">
            {formatNumber(value, places)}
          </text>
        ))}
        <text x={LEFT} y={HEIGHT - 6}>
          {formatNumber(left, 2)}
        </text>
        <text x={(LEFT + WIDTH - RIGHT) / 2} y={HEIGHT - 6} text-anchor="middle">
          {axis}
        </text>
        <text x={WIDTH - RIGHT} y={HEIGHT - 6} text-anchor="end">
          {formatNumber(right, 2)}
        </text>
      </svg>
      <figcaption>{caption}</figcaption>
    </figure>
  );
}

export function ActivationPlot({ curve }: { curve: Schemas["ActivationCurve"] }) {
  const points = [curve, ...curve.others].map(({ z, a, slope }) => ({ x: z, y: a, slope }));
  const [z, a] = [curve.z, curve.a].map((value) => formatNumber(value));
  const slope = points.map((point) => formatNumber(point.slope)).join(", ");
  const caption = t(points.length > 1 ? "ui.slopes_plot" : "ui.activation_plot", { z, a, slope });
  return (
    <CurvePlot caption={caption} xs={curve.zs} ys={curve.activations} points={points} axis="z" />
  );
}

export function LossPlot({ curve, axis }: { curve: Schemas["LossCurve"]; axis: string }) {
  const { values, losses, value, loss, slope, new_value, new_loss } = curve;
  const caption = t("ui.loss_plot", {
    from: formatNumber(value, 3, 6),
    to: formatNumber(new_value, 3, 6),
    slope: formatNumber(slope, 3, 3),
  });
  const moved = { x: new_value, y: new_loss };
  return (
    <CurvePlot
      caption={caption}
      xs={values}
      ys={losses}
      points={[{ x: value, y: loss, slope }]}
      moved={moved}
      axis={axis}
    />
  );
}

import { formatNumber } from "../model/format";
import type { Point } from "../model/layout";
import type { Schemas } from "../model/types";
import { t } from "../preferences";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [360, 150, 58, 14, 10, 22];

interface Props {
  caption: string;
  xs: number[];
  ys: number[];
  at: Point;
  slope: number;
  moved?: Point;
  axis: string;
}

/** A curve, one point on it with its tangent, and the step taken from there. */
function CurvePlot({ caption, xs, ys, at, slope, moved, axis }: Props) {
  const [left, right, low, high] = [
    xs[0],
    xs[xs.length - 1],
    Math.min(...ys, at.y),
    Math.max(...ys, at.y),
  ];
  const x = (value: number) => LEFT + ((WIDTH - LEFT - RIGHT) * (value - left)) / (right - left);
  const y = (value: number) =>
    HEIGHT -
    BOTTOM -
    6 -
    (HEIGHT - TOP - BOTTOM - 12) * (high > low ? (value - low) / (high - low) : 0.5);
  const reach = (right - left) / 4;
  const angle = Math.atan2(
    high > low ? y(at.y + slope * reach) - y(at.y) : 0,
    x(at.x + reach) - x(at.x),
  );
  const [dx, dy] = [56 * Math.cos(angle), 56 * Math.sin(angle)];
  const places =
    [3, 4, 5, 6, 8].find((digits) => formatNumber(low, digits) !== formatNumber(high, digits)) ?? 3;
  return (
    <figure class="plot">
      <svg viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label={caption}>
        <path class="axis" d={`M${LEFT} ${TOP}V${HEIGHT - BOTTOM}H${WIDTH - RIGHT}`} />
        <path class="guide" d={`M${x(at.x)} ${HEIGHT - BOTTOM}V${y(at.y)}H${LEFT}`} />
        <polyline
          class="curve"
          points={xs.map((value, i) => `${x(value)},${y(ys[i])}`).join(" ")}
        />
        <path
          class={`tangent ${slope < 0 ? "down" : slope > 0 ? "up" : "zero"}`}
          d={`M${x(at.x) - dx} ${y(at.y) - dy}l${2 * dx} ${2 * dy}`}
        />
        {moved && <circle class="moved" cx={x(moved.x)} cy={y(moved.y)} r="5.5" />}
        <circle class="here" cx={x(at.x)} cy={y(at.y)} r="4" />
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

export function ActivationPlot({
  curve: { zs, activations, z, a, slope },
}: {
  curve: Schemas["ActivationCurve"];
}) {
  const caption = t("ui.activation_plot", {
    z: formatNumber(z),
    a: formatNumber(a),
    slope: formatNumber(slope),
  });
  return (
    <CurvePlot
      caption={caption}
      xs={zs}
      ys={activations}
      at={{ x: z, y: a }}
      slope={slope}
      axis="z"
    />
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
      at={{ x: value, y: loss }}
      slope={slope}
      moved={moved}
      axis={axis}
    />
  );
}

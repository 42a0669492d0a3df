import { useMemo, useState } from "preact/hooks";
import type { Encoding } from "../../model/encoding";
import { shortened, unscaled, withUnit } from "../../model/encoding";
import { formatNumber } from "../../model/format";
import { scaleOf } from "../../model/maths";
import type { Data, Description, Schemas, Trained } from "../../model/types";
import { t } from "../../preferences";
import { useSession } from "../../session/context";
import { Segmented, Toggle } from "../../ui/controls";
import { complain } from "../../ui/status";
import { useAmend } from "./DataControls";
import { chosenUnit } from "./NetworkMap";
import { CLASS_COLOURS, Pixels } from "./Pixels";

const SIDE = 300;

/** The decision boundary, or the fitted curve, under the data. */
export function Surface({
  trained,
  description,
  data,
  isScaled = false,
}: {
  trained: Trained;
  description: Description;
  data: Data;
  isScaled?: boolean;
}) {
  const [{ stepThrough, training }, amend] = [useSession(), useAmend()];
  const [{ low, high, task }, isBlank] = [description, training.isBlank.value];
  const [examples, pictures] = isBlank ? [[], null] : [description.examples, trained.pictures];
  const [showsTest, setShowsTest] = useState(true);
  const [isSharp, setSharp] = useState(false);
  const [drawnClass, setDrawnClass] = useState(1);
  const [isLine, isDrawn] = [low.length === 1, "name" in data && data.name === "drawn"];

  const heights = examples.map(({ targets }) => targets[0]);
  const [least, most] = [Math.min(...heights), Math.max(...heights)];
  const margin = (most - least) / 6 || 1;
  const [bottom, top] = isLine ? [least - margin, most + margin] : [low[1], high[1]];
  const x = (value: number) => (SIDE * (value - low[0])) / (high[0] - low[0]);
  const y = (value: number) =>
    Math.max(-SIDE, Math.min(2 * SIDE, (SIDE * (top - value)) / (top - bottom)));

  const points = useMemo(() => {
    const scale = scaleOf(heights);
    return examples.map(
      ({ place, targets, is_test }, i) =>
        (showsTest || !is_test) && (
          <circle
            key={i}
            data-example={i}
            class={is_test ? "test" : ""}
            cx={x(place[0])}
            cy={y(place[1] ?? targets[0])}
            r={examples.length < 40 ? 7 : 3.4}
            style={{ fill: isLine ? "var(--muted)" : fillOf(task, targets, scale) }}
          />
        ),
    );
  }, [description, showsTest, isBlank]);

  function onClick({ target, currentTarget, clientX, clientY }: MouseEvent) {
    const example = examples[Number((target as Element).getAttribute("data-example") ?? -1)];
    if (example) return stepThrough(example).catch(complain);
    if (!isDrawn) return;
    const box = (currentTarget as Element).getBoundingClientRect();
    const at = [
      low[0] + ((high[0] - low[0]) * (clientX - box.left)) / box.width,
      top - ((top - bottom) * (clientY - box.top)) / box.height,
    ];
    const point = [...at.map((value) => Number(value.toFixed(2))), drawnClass];
    redraw((points) => [...points, point]);
  }

  const redraw = (change: (points: number[][]) => number[][]) =>
    amend(({ points }) => ({ points: change(points) })).catch(complain);

  const unit = chosenUnit.value;
  const unitMaps = unit && pictures?.maps[unit.l];
  const curve = pictures?.curve;
  return (
    <>
      <div class="square-room">
        <div class="surface">
          {unitMaps && unit.k < unitMaps.count ? (
            <Pixels images={unitMaps} index={unit.k} />
          ) : (
            pictures?.surface && !isLine && <Pixels images={pictures.surface} sharp={isSharp} />
          )}
          {curve && (
            <svg viewBox={`0 0 ${SIDE} ${SIDE}`} aria-hidden="true" class="fitted">
              <polyline
                points={curve
                  .map((value, i) => `${(SIDE * (i + 0.5)) / curve.length},${y(value)}`)
                  .join(" ")}
              />
            </svg>
          )}
          {/* biome-ignore lint/a11y/useKeyWithClickEvents: "Step through this" serves the keyboard */}
          <svg
            viewBox={`0 0 ${SIDE} ${SIDE}`}
            role="img"
            aria-label={t("ui.train.surface")}
            class={isDrawn ? "drawable" : ""}
            onClick={onClick}
          >
            {points}
            {description.encoding ? (
              <Axes
                encoding={description.encoding}
                ends={[
                  [low[0], high[0]],
                  [bottom, top],
                ]}
                isScaled={isScaled}
              />
            ) : (
              <>
                <text x="3" y={SIDE - 4}>
                  ({formatNumber(low[0], 1)}, {formatNumber(bottom, 1)})
                </text>
                <text x={SIDE - 3} y="12" text-anchor="end">
                  ({formatNumber(high[0], 1)}, {formatNumber(top, 1)})
                </text>
              </>
            )}
          </svg>
        </div>
      </div>
      {!isLine && <SurfaceLegend description={description} />}
      <div class="controls">
        {isDrawn && (
          <Segmented
            label={t("ui.train.drawn_class")}
            value={drawnClass}
            options={[1, 0].map((label) => [label, t("ui.train.class", { name: label })])}
            onChange={setDrawnClass}
          />
        )}
        {isDrawn && !isBlank && (
          <>
            <button
              type="button"
              class="link"
              data-repeats
              onClick={() => redraw((points) => points.slice(0, -1))}
            >
              {t("ui.train.remove_point")}
            </button>
            <button type="button" class="link" onClick={() => redraw(() => [])}>
              {t("ui.train.clear")}
            </button>
          </>
        )}
        {description.test_size > 0 && (
          <Toggle label={t("ui.train.show_test")} value={showsTest} onChange={setShowsTest} />
        )}
        {task === "binary" && !isLine && (
          <Toggle label={t("ui.train.sharp")} value={isSharp} onChange={setSharp} />
        )}
      </div>
      <p class="hint">{t(isDrawn ? "ui.train.draw_hint" : "ui.train.point_hint")}</p>
    </>
  );
}

/** A table's first input runs across, and its second input, or else its target, runs up. */
function Axes({
  encoding,
  ends,
  isScaled,
}: {
  encoding: Encoding;
  ends: number[][];
  isScaled: boolean;
}) {
  const features = [...encoding.inputs, encoding.target].slice(0, 2);
  const names = shortened(
    features.map(({ name }) => name),
    11,
  );
  return features.map((feature, axis) => {
    const [low, high] = ends[axis].map((end) =>
      isScaled
        ? formatNumber(end, 1)
        : withUnit(feature, Number(unscaled(feature, end).toPrecision(4))),
    );
    return (
      <g
        key={axis}
        class="axis-names"
        transform={axis ? `translate(13 ${SIDE}) rotate(-90)` : `translate(0 ${SIDE - 4})`}
      >
        <text x="18">{low}</text>
        <text x={SIDE / 2} text-anchor="middle">
          {names[axis]}
        </text>
        <text x={SIDE - 4} text-anchor="end">
          {high}
        </text>
      </g>
    );
  });
}

function SurfaceLegend({
  description: { task, target_names, examples },
}: {
  description: Description;
}) {
  const named = (label: number) => target_names[label] ?? t("ui.train.class", { name: label });
  const entries =
    task === "classes"
      ? examples[0].targets
          .slice(0, CLASS_COLOURS.length)
          .map((_, label) => [`rgb(${CLASS_COLOURS[label]})`, named(label)])
      : [
          [
            "var(--up)",
            task === "binary"
              ? named(1)
              : t(target_names.length ? "ui.legend.above" : "ui.legend.sign.up"),
          ],
          [
            "var(--down)",
            task === "binary"
              ? named(0)
              : t(target_names.length ? "ui.legend.below" : "ui.legend.sign.down"),
          ],
        ];
  return (
    <div class="legend">
      {entries.map(([colour, name]) => (
        <span key={colour}>
          <i style={{ background: colour }} />
          {name}
        </span>
      ))}
    </div>
  );
}

function fillOf(
  task: Description["task"],
  targets: Schemas["Example"]["targets"],
  scale: number,
): string {
  if (task === "classes") return `rgb(${CLASS_COLOURS[targets.indexOf(1) % CLASS_COLOURS.length]})`;
  const value = task === "binary" ? 2 * targets[0] - 1 : targets[0] / scale;
  return `color-mix(in srgb, var(--${value < 0 ? "down" : "up"}) ${Math.round(100 * Math.abs(value))}%, var(--card))`;
}

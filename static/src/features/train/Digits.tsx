import { useMemo, useState } from "preact/hooks";
import { api } from "../../api/client";
import { cellOf } from "../../model/encoding";
import { formatNumber } from "../../model/format";
import { heatPaths } from "../../model/heat";
import type { Point } from "../../model/layout";
import { range } from "../../model/maths";
import type { Description, Trained } from "../../model/types";
import { t } from "../../preferences";
import { useSession } from "../../session/context";
import { complain } from "../../ui/status";
import { asPercent } from "./Curves";
import { Pixels } from "./Pixels";
import { useLatest } from "./useLatest";

const BITMAP = 32;

const pathOf = (strokes: Point[][]) =>
  strokes.map((stroke) => `M${stroke.map(({ x, y }) => `${x} ${y}`).join("L")}h0.01`).join("");

/** As the data's digits were made: scaled to fill a 32×32 bitmap, then counted in 4×4 blocks. */
function pixelsOf(strokes: Point[][], side: number): number[] {
  const [xs, ys] = [strokes.flat().map(({ x }) => x), strokes.flat().map(({ y }) => y)];
  const [left, right, top, bottom] = [
    Math.min(...xs),
    Math.max(...xs),
    Math.min(...ys),
    Math.max(...ys),
  ];
  const tall = 27 / Math.max(bottom - top, (right - left) / 2, 1);
  const wide = Math.min(1.2 * tall, 17 / Math.max(right - left, 1));
  const placed = strokes.map((stroke) =>
    stroke.map(({ x, y }) => ({
      x: 16 + wide * (x - (left + right) / 2),
      y: 16 + tall * (y - (top + bottom) / 2),
    })),
  );
  const pen = new OffscreenCanvas(BITMAP, BITMAP).getContext(
    "2d",
  ) as OffscreenCanvasRenderingContext2D;
  Object.assign(pen, { lineWidth: 5.5, lineCap: "round", lineJoin: "round" });
  pen.stroke(new Path2D(pathOf(placed)));
  const { data } = pen.getImageData(0, 0, BITMAP, BITMAP);
  return range(side * side).map((pixel) => {
    const [row, column] = [Math.floor(pixel / side), pixel % side].map(
      (at) => 4 * Math.floor((8 * at) / side),
    );
    const inked = range(16).filter(
      (i) => data[4 * ((row + (i >> 2)) * BITMAP + column + (i & 3)) + 3] > 127,
    );
    return inked.length / 16;
  });
}

function DigitImage({ pixels }: { pixels: number[] }) {
  const side = Math.sqrt(pixels.length);
  return (
    <svg class="digit" viewBox={`0 0 ${side} ${side}`} aria-hidden="true">
      {heatPaths(pixels, side).map(({ opacity, path }) => (
        <path key={opacity} d={path} fill-opacity={opacity} />
      ))}
    </svg>
  );
}

export function Digits({
  trained,
  description: { target_names, image_side },
}: {
  trained: Trained;
  description: Description;
}) {
  const [strokes, setStrokes] = useState<Point[][]>([]);
  const weights = trained.pictures?.maps[1];
  const drawn = useMemo(
    () => (strokes.length && image_side ? pixelsOf(strokes, image_side) : null),
    [strokes, image_side],
  );
  const { network } = trained;
  const asked = useLatest(drawn && (() => api.predict({ network, inputs: [drawn] })), [
    drawn,
    network,
  ]);
  const guesses = (!asked.failure && asked.answer?.outputs[0]) || [];

  function draw({ type, buttons, currentTarget, clientX, clientY, pointerId }: PointerEvent) {
    if (buttons !== 1) return;
    const pad = currentTarget as Element;
    const { left, top, width } = pad.getBoundingClientRect();
    const point = { x: (100 * (clientX - left)) / width, y: (100 * (clientY - top)) / width };
    if (type === "pointerdown") pad.setPointerCapture(pointerId);
    setStrokes((all) =>
      type === "pointerdown" || !all.length
        ? [...all, [point]]
        : all.with(-1, [...all[all.length - 1], point]),
    );
  }

  const best = [...guesses.entries()].toSorted(([, a], [, b]) => b - a).slice(0, 3);
  return (
    <>
      <div class="pad-row">
        <svg
          class="pad"
          viewBox="0 0 100 100"
          role="img"
          aria-label={t("ui.train.pad")}
          onPointerDown={draw}
          onPointerMove={draw}
        >
          {strokes.length ? (
            <path d={pathOf(strokes)} />
          ) : (
            <text x="50" y="53">
              {t("ui.train.pad")}
            </text>
          )}
        </svg>
        {drawn && (
          <div class="guesses">
            <div>
              <DigitImage pixels={drawn} />
              <button type="button" onClick={() => setStrokes([])}>
                {t("ui.train.clear")}
              </button>
            </div>
            {best.map(([label, chance]) => (
              <p key={label}>
                <b>{target_names[label]}</b>
                <i style={{ scale: `${chance} 1` }} />
                <span>{asPercent(chance)}</span>
              </p>
            ))}
          </div>
        )}
      </div>
      <h3>{t("ui.train.weight_images")}</h3>
      <div class="gallery">
        {weights && range(weights.count).map((k) => <Pixels key={k} images={weights} index={k} />)}
      </div>
    </>
  );
}

/** Data that lies on no plane has a few of its samples listed, to step through. */
export function Examples({
  description: { examples, image_side, target_names, task, encoding },
}: {
  description: Description;
}) {
  const { stepThrough } = useSession();
  function label({ inputs, targets, line }: Description["examples"][number], i: number) {
    if (encoding)
      return `${line ? t("ui.table.line", { line }) : `#${i + 1}`} → ${cellOf(encoding.target, targets)}`;
    const isBits = inputs.length <= 12 && inputs.every((input) => input === 0 || input === 1);
    const named = target_names[task === "classes" ? targets.indexOf(1) : targets[0]];
    const target =
      task === "regression"
        ? formatNumber(targets[0], 2)
        : (named ?? targets.slice(0, 4).join(" "));
    return `${isBits ? inputs.join("") : `#${i + 1}`} → ${target}`;
  }
  return (
    <>
      <h3>{t("ui.train.examples")}</h3>
      <div class={image_side ? "gallery" : "chips"}>
        {examples.map((example, i) => (
          <button
            type="button"
            key={i}
            aria-label={label(example, i)}
            onClick={() => stepThrough(example).catch(complain)}
          >
            {image_side ? <DigitImage pixels={example.inputs} /> : label(example, i)}
          </button>
        ))}
      </div>
    </>
  );
}

import { signal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { written } from "../../model/format";
import type { Size } from "../../model/layout";
import { clamp, range, scaleOf } from "../../model/maths";
import type { Description, Trained } from "../../model/types";
import { WINDOW } from "../../session/stepper";
import { capitalised, unitName } from "../../ui/names";
import { t, usualDigits } from "../../ui/preferences";
import { useSize } from "../../ui/useSize";
import { Pixels } from "./Pixels";
import { UnitCounter } from "./ShapeControls";

const [HEAD, FOOT, NARROWEST_GAP, LABEL_ROOM] = [32, 18, 72, 70];

export const chosenUnit = signal<{ l: number; k: number } | null>(null);

function tilesFor(
  sizes: number[],
  room: Size,
  { feature_names, target_names, image_side }: Description,
) {
  const rows = sizes.map((units, l) => (image_side && !l ? 1 : Math.min(units, WINDOW)));
  const left = feature_names.some((name) => name.length > 2) ? LABEL_ROOM + 34 : 56;
  const hasLongNames = sizes[sizes.length - 1] > 1 && target_names.some((name) => name.length > 2);
  const right = hasLongNames ? LABEL_ROOM + 30 : 46;
  const width = Math.max(room.width, left + right + NARROWEST_GAP * (sizes.length - 1));
  const height = room.height - HEAD - FOOT;
  const gap = (width - left - right) / (sizes.length - 1);
  const pitch = (l: number) => Math.min(76, height / rows[l]);
  return {
    width,
    rows,
    side: (l: number) => clamp(Math.min(pitch(l) - 4, 0.5 * gap), 8, 56),
    x: (l: number) => left + l * gap,
    y: (l: number, k: number) => HEAD + height / 2 + (k - (rows[l] - 1) / 2) * pitch(l),
  };
}

/** Each unit as a small map of what it responds to, joined by edges as wide as their weights. */
export function NetworkMap({
  trained,
  sizes,
  description,
}: {
  trained: Trained;
  sizes: number[];
  description: Description;
}) {
  const [frame, room] = useSize<HTMLDivElement>();
  const wires = useRef<HTMLCanvasElement>(null);
  const names = description.feature_names;
  const tiles = room && tilesFor(sizes, room, description);
  const depth = sizes.length - 1;

  useEffect(() => {
    const context = wires.current?.getContext("2d");
    if (!context || !tiles) return;
    const layers = trained.network.layers.map(({ weights }) =>
      weights.slice(0, WINDOW).map((row) => row.slice(0, WINDOW)),
    );
    const scale = Math.max(1, scaleOf(layers.flat(2)));
    context.reset();
    context.scale(devicePixelRatio, devicePixelRatio);
    for (const [before, weights] of layers.entries()) {
      const [from, to] = [
        tiles.x(before) + tiles.side(before) / 2,
        tiles.x(before + 1) - tiles.side(before + 1) / 2,
      ];
      for (const [k, row] of weights.entries()) {
        for (const [j, weight] of row.entries()) {
          if (j >= tiles.rows[before]) break;
          const isBundle = before === 0 && description.image_side; // one line for all the pixels
          const size = isBundle ? 0.2 : Math.abs(weight) / scale;
          context.strokeStyle = isBundle ? "#8a93a3" : weight < 0 ? "#3782dc" : "#f0822d";
          context.globalAlpha = 0.18 + 0.8 * size;
          context.lineWidth = 0.5 + (row.length * weights.length > 30 ? 2.5 : 5) * size;
          context.beginPath();
          context.moveTo(from, tiles.y(before, j));
          context.lineTo(to, tiles.y(before + 1, k));
          context.stroke();
        }
      }
    }
  }, [trained, room]);

  const faultAt = (l: number, k?: number) =>
    trained.diagnoses.find(({ places }) =>
      places.some(
        ({ layer, units }) => layer === l && (k === undefined ? !units.length : units.includes(k)),
      ),
    )?.kind;

  return (
    <div class="network-map" ref={frame}>
      {tiles && (
        <canvas
          ref={wires}
          class="wires"
          width={tiles.width * devicePixelRatio}
          height={room.height * devicePixelRatio}
          style={{ width: `${tiles.width}px` }}
        />
      )}
      {tiles &&
        sizes.map((units, l) => {
          const [side, maps, layerFault] = [tiles.side(l), trained.pictures?.maps[l], faultAt(l)];
          return (
            <div
              key={l}
              class={`column ${layerFault ? "flagged" : ""}`}
              style={{ left: `${tiles.x(l)}px` }}
            >
              {l > 0 && l < depth ? (
                <UnitCounter l={l} units={units} />
              ) : (
                <span class="caption">{t(l ? "ui.train.output" : "ui.layer.input")}</span>
              )}
              {range(tiles.rows[l]).map((k) => {
                const fault = faultAt(l, k);
                const choose = (unit: typeof chosenUnit.value) => () => (chosenUnit.value = unit);
                const name =
                  l === 0
                    ? names[k]
                    : l === depth && units > 1
                      ? description.target_names[k]
                      : undefined;
                return (
                  <div
                    key={k}
                    role="img"
                    // biome-ignore lint/a11y/noNoninteractiveTabindex: focus shows the unit's numbers
                    tabIndex={0}
                    class={`tile ${fault ? "flagged" : ""}`}
                    style={{ top: `${tiles.y(l, k)}px`, width: `${side}px` }}
                    aria-label={`${name ?? unitName(l, k, depth)} ${fault ? t(`ui.fault.${fault}`) : ""}`}
                    onPointerEnter={choose({ l, k })}
                    onPointerLeave={choose(null)}
                    onFocus={choose({ l, k })}
                    onBlur={choose(null)}
                  >
                    {maps && <Pixels images={maps} index={k} />}
                    {name && (
                      <span class={l ? "name after" : "name"} title={name}>
                        {name.replace(/^.+=(?=.)/, "=")}
                      </span>
                    )}
                    {fault && <b class="fault">{FAULT_MARKS[fault]}</b>}
                  </div>
                );
              })}
              <small>
                {layerFault && <b class="fault">{FAULT_MARKS[layerFault]}</b>}
                {units > tiles.rows[l] &&
                  tiles.rows[l] > 1 &&
                  t("ui.train.more_units", { count: units - WINDOW })}
              </small>
            </div>
          );
        })}
    </div>
  );
}

export const FAULT_MARKS = { dead: "×", saturated: "!", identical: "=", vanishing: "↓" };

/** The numbers of the unit that is pointed at, or else what the maps show. */
export function Readout({ trained: { network, pictures } }: { trained: Trained }) {
  const { l, k } = chosenUnit.value ?? { l: 0, k: 0 };
  const layer = network.layers[l - 1];
  if (!layer?.weights[k])
    return (
      <p class="hint readout">{t(`ui.train.maps.${pictures?.maps[1]?.shows as "response"}`)}</p>
    );
  const weights = layer.weights[k]
    .slice(0, WINDOW)
    .map((weight) => written(weight, usualDigits.value));
  const values = {
    unit: unitName(l, k, network.layers.length),
    weights: weights.join(", ") + (layer.weights[k].length > WINDOW ? ", …" : ""),
    bias: written(layer.biases?.[k] ?? 0, usualDigits.value),
  };
  return <p class="hint readout">{capitalised(t("ui.train.readout", values))}</p>;
}

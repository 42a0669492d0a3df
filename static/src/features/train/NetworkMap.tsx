import { signal } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { outputNames, shortened } from "../../model/encoding";
import { formatNumber } from "../../model/format";
import type { Size } from "../../model/layout";
import { curveOf, placeUnits, textWidth } from "../../model/layout";
import { clamp, range, scaleOf } from "../../model/maths";
import type { Description, Trained } from "../../model/types";
import { t, usualDigits } from "../../preferences";
import { WINDOW } from "../../session/stepper";
import { capitalised, unitName } from "../../ui/names";
import { useSize } from "../../ui/useSize";
import { Pixels } from "./Pixels";
import { UnitCounter } from "./ShapeControls";

const [HEAD, FOOT, NARROWEST_GAP, NAME_FONT] = [32, 18, 72, 12];

export const chosenUnit = signal<{ l: number; k: number } | null>(null);

/** Of the inputs that are drawn, and of the outputs. */
function namesOf({ feature_names, target_names, encoding }: Description) {
  const outputs = encoding ? outputNames(encoding) : target_names;
  return [feature_names, outputs].map((names) => names.slice(0, WINDOW));
}

function tilesFor(sizes: number[], room: Size, { image_side }: Description, names: string[][]) {
  const rows = sizes.map((units, l) => (image_side && !l ? 1 : Math.min(units, WINDOW)));
  const most = clamp(room.width / 5, 64, 150);
  const [left, right] = names.map(
    (side) =>
      38 + clamp(0.86 * Math.max(...side.map((name) => textWidth(name, NAME_FONT))), 14, most),
  );
  const width = Math.max(room.width, left + right + NARROWEST_GAP * (sizes.length - 1));
  const height = room.height - HEAD - FOOT;
  const gap = (width - left - right) / (sizes.length - 1);
  const pitch = (l: number) => Math.min(76, height / rows[l]);
  const side = (l: number) => clamp(Math.min(pitch(l) - 4, 0.5 * gap), 8, 56);
  return {
    ...placeUnits(rows, { x: left, y: HEAD + height / 2 }, gap, pitch, (l) => side(l) / 2),
    width,
    rows,
    short: names.map((side) => shortened(side, most / NAME_FONT)),
    side,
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
  const names = useMemo(() => namesOf(description), [description]);
  const tiles = useMemo(
    () => room && tilesFor(sizes, room, description, names),
    [`${sizes}`, room, names],
  );
  const depth = sizes.length - 1;

  useLayoutEffect(() => {
    const context = wires.current?.getContext("2d");
    if (!context || !tiles) return;
    const layers = trained.network.layers.map(({ weights }) =>
      weights.slice(0, WINDOW).map((row) => row.slice(0, WINDOW)),
    );
    const scale = Math.max(1, scaleOf(layers.flat(2)));
    context.reset();
    context.scale(devicePixelRatio, devicePixelRatio);
    for (const [before, weights] of layers.entries()) {
      for (const [k, row] of weights.entries()) {
        for (const [j, weight] of row.entries()) {
          if (j >= tiles.rows[before]) break;
          const isBundle = before === 0 && description.image_side; // one line for all the pixels
          const size = isBundle ? 0.2 : Math.abs(weight) / scale;
          context.strokeStyle = isBundle ? "#8a93a3" : weight < 0 ? "#3782dc" : "#f0822d";
          context.globalAlpha = 0.18 + 0.8 * size;
          context.lineWidth = 0.5 + (row.length * weights.length > 30 ? 2.5 : 5) * size;
          context.beginPath();
          const { from, to } = curveOf(tiles, before + 1, k, j);
          context.moveTo(from.x, from.y);
          context.lineTo(to.x, to.y);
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
      {tiles && room && (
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
                const name = l % depth ? undefined : names[Math.sign(l)][k];
                return (
                  <div
                    key={k}
                    role="img"
                    // biome-ignore lint/a11y/noNoninteractiveTabindex: focus shows the unit's numbers
                    tabIndex={0}
                    class={`tile ${fault ? "flagged" : ""}`}
                    style={{ top: `${tiles.y(l, k)}px`, width: `${side}px` }}
                    aria-label={`${name ?? unitName(trained, l, k)} ${fault ? t(`ui.fault.${fault}`) : ""}`}
                    onPointerEnter={choose({ l, k })}
                    onPointerLeave={choose(null)}
                    onFocus={choose({ l, k })}
                    onBlur={choose(null)}
                  >
                    {maps && <Pixels images={maps} index={k} />}
                    {name && (
                      <span class={l ? "name after" : "name"} title={name}>
                        {tiles.short[Math.sign(l)][k]}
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
export function Readout({ trained }: { trained: Trained }) {
  const { network, pictures } = trained;
  const { l, k } = chosenUnit.value ?? { l: 0, k: 0 };
  const layer = network.layers[l - 1];
  if (!layer?.weights[k])
    return (
      <p class="hint readout">{t(`ui.train.maps.${pictures?.maps[1]?.shows as "response"}`)}</p>
    );
  const weights = layer.weights[k]
    .slice(0, WINDOW)
    .map((weight) => formatNumber(weight, usualDigits.value));
  const values = {
    unit: unitName(trained, l, k),
    weights: weights.join(", ") + (layer.weights[k].length > WINDOW ? ", …" : ""),
    bias: formatNumber(layer.biases?.[k] ?? 0, usualDigits.value),
  };
  return <p class="hint readout">{capitalised(t("ui.train.readout", values))}</p>;
}

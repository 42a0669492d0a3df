import { useContext } from "preact/hooks";
import { cellPath, heatPaths } from "../../model/heat";
import { FOOT, textWidth } from "../../model/layout";
import { range } from "../../model/maths";
import { backwardOf } from "../../model/quantity";
import type { Scene } from "../../model/scene";
import { t } from "../../preferences";
import { OffStage } from "../../ui/hall";
import { layerTitle } from "../../ui/names";

const MAP = FOOT - 28;

/** Each layer's name above it. Below a wide layer, a map of all its units. */
export function Columns({
  scene,
  onWindow,
}: {
  scene: Scene;
  onWindow?(l: number, first: number): void;
}) {
  const { trace, layout, depth } = scene;
  const opens = useContext(OffStage) ? "" : " ▾";
  const font = Math.min(14, layout.font);
  const room = Math.min(layout.gap - 8, 2 * layout.x(0));
  const fitting = (...texts: string[]) =>
    texts.find((text) => 0.86 * textWidth(text, font) <= room) ?? texts[texts.length - 1];
  return (
    <g class="columns" font-size={font}>
      {trace.layers.map((layer, l) => {
        const units = t(l ? "ui.units" : "ui.inputs", { count: trace.sizes[l] });
        const g = l ? t(`activation.${layer.activation as "tanh"}`) : "";
        const title = layerTitle(l, depth);
        const detail = l
          ? fitting(`${units} · ${g}${opens}`, `${trace.sizes[l]} · ${g}${opens}`, g)
          : fitting(units + opens, `${trace.sizes[l]}`);
        const width = Math.min(
          room,
          textWidth(detail.length > title.length ? detail : title, font) + 8,
        );
        return (
          <g key={l} transform={`translate(${layout.x(l)} 0)`}>
            {/* biome-ignore lint/a11y/useSemanticElements: SVG has no button element */}
            <g class="head" data-layer={l} role="button" tabindex={0}>
              <rect x={-width / 2} y={layout.top - 46} width={width} height="42" rx="8" />
              <text class="title" y={layout.top - 28}>
                {fitting(title, t("ui.layer.hidden", { layer: l }))}
              </text>
              <text y={layout.top - 11} font-size={Math.max(11, font - 1)}>
                {detail}
              </text>
            </g>
            {layer.shown < trace.sizes[l] && <WideLayer scene={scene} l={l} onWindow={onWindow} />}
          </g>
        );
      })}
      <text
        x={layout.targetX}
        y={layout.y(depth, 0) - 1.2 * layout.font}
        font-size={Math.max(11, font - 1)}
      >
        {trace.targets && (layout.targetWidth > 44 ? t("ui.target") : "y")}
      </text>
    </g>
  );
}

function WideLayer({
  scene: { trace, layout, age, step },
  l,
  onWindow,
}: {
  scene: Scene;
  l: number;
  onWindow?(l: number, first: number): void;
}) {
  const { first, shown } = trace.layers[l];
  const columns = Math.ceil(Math.sqrt(trace.sizes[l]));
  const rows = Math.ceil(trace.sizes[l] / columns);
  const { gathered } = backwardOf(trace);
  const what =
    step.phase === "backward" && age({ what: gathered, l, k: first }) >= 0 ? gathered : "a";
  const values =
    age({ what, l, k: first }) >= 0
      ? trace.layers[l][what].map((row) => row[trace.sample] ?? 0)
      : [];
  const label = t("ui.window", { first: first + 1, last: first + shown, count: trace.sizes[l] });

  function jump({ currentTarget, clientX, clientY }: MouseEvent) {
    const { left, top, width } = (currentTarget as Element).getBoundingClientRect();
    const [column, row] = [clientX - left, clientY - top].map((offset) =>
      Math.floor((offset * columns) / width),
    );
    onWindow?.(l, Math.max(0, row * columns + column - shown / 2));
  }

  function turn(event: KeyboardEvent) {
    const pages = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
    if (!pages) return;
    event.preventDefault();
    onWindow?.(l, Math.max(0, first + pages * shown));
  }

  return (
    <g transform={`translate(0 ${layout.bottom + 4})`}>
      <g
        class="map"
        transform={`translate(${-MAP / 2} 0) scale(${MAP / columns})`}
        role="slider"
        tabindex={0}
        aria-label={t("ui.window.move")}
        aria-valuenow={first + 1}
        aria-valuemin={1}
        aria-valuemax={trace.sizes[l]}
        aria-valuetext={label}
        onClick={jump}
        onKeyDown={turn}
      >
        <title>{t("ui.window.move")}</title>
        <rect width={columns} height={rows} />
        {heatPaths(values, columns).map(({ tone, opacity, path }) => (
          <path key={path} class={`shade ${tone}`} fill-opacity={opacity} d={path} />
        ))}
        <path
          class="window"
          d={range(shown, first)
            .map((i) => cellPath(i, columns))
            .join("")}
        />
      </g>
      <text y={MAP + 16} font-size="11">
        {label}
      </text>
    </g>
  );
}

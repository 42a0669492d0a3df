/** The output over two leaves, and each optimiser's path as far as descent has come. */
import { contours } from "d3-contour";
import { useMemo } from "preact/hooks";
import { formatNumber } from "../../model/format";
import { clamp, range } from "../../model/maths";
import type { Computation, Schemas } from "../../model/types";
import { t } from "../../preferences";
import { useSize } from "../../ui/useSize";

const [LEVELS, LEFT, BOTTOM] = [14, 40, 22];
const DASHES = ["", "7 4", "1.5 4"];

type Landscape = Schemas["Landscape"];

/** The levels crowd towards the bottom, where descent ends. */
function bandsOf({ heights }: Landscape) {
  const sorted = heights
    .flat()
    .filter((h) => h !== null)
    .toSorted((a, b) => a - b);
  const levels = range(LEVELS, 1).map(
    (i) => sorted[Math.floor(sorted.length * (i / (LEVELS + 1)) ** 1.7)],
  );
  const values = heights.flat().map((h) => h ?? sorted.at(-1) ?? 0);
  return contours()
    .size([heights.length, heights.length])
    .thresholds([...new Set(levels)])(values)
    .map(({ coordinates }) =>
      coordinates
        .flat()
        .map((ring) => `M${ring.join("L")}Z`)
        .join(""),
    );
}

export function Contours({ landscape, update }: { landscape: Landscape; update: number }) {
  const [frame, room] = useSize<HTMLDivElement>();
  const bands = useMemo(() => bandsOf(landscape), [landscape]);
  const { names, low, high, paths, heights } = landscape;
  const side = Math.max(
    40,
    Math.min((room?.width ?? 0) - LEFT - 8, (room?.height ?? 0) - BOTTOM - 4),
  );
  const share = (value: number, axis: number) =>
    clamp((value - low[axis]) / (high[axis] - low[axis]), -9, 9);
  const at = ([x, y]: number[]) => [side * share(x, 0), side * (1 - share(y, 1))];
  const cell = side / (heights.length - 1);
  return (
    <figure class="contours">
      <div ref={frame}>
        <svg
          width={side + LEFT + 8}
          height={side + BOTTOM + 4}
          role="img"
          aria-label={t("ui.graph.contours")}
        >
          <svg x={LEFT} y={4} width={side} height={side} aria-hidden="true">
            <g transform={`translate(${-cell / 2} ${side + cell / 2}) scale(${cell} ${-cell})`}>
              {bands.map((d, i) => (
                <path key={i} class="band" d={d} />
              ))}
            </g>
            {paths.map(({ optimizer, steps, points }, i) => {
              const done = points.slice(0, 1 + steps.findLastIndex((step) => step <= update));
              const [cx, cy] = at(done[done.length - 1]);
              return (
                <g key={optimizer} stroke-dasharray={DASHES[i]}>
                  <polyline class="route ahead" points={`${points.map(at)}`} />
                  <polyline class="route" points={`${done.map(at)}`} />
                  <circle class="walker" cx={cx} cy={cy} r={8} />
                  <text class="number" x={cx} y={cy + 4}>
                    {update ? i + 1 : ""}
                  </text>
                </g>
              );
            })}
          </svg>
          {[low, high].map((end, i) => (
            <g key={i}>
              <text x={LEFT + i * side} y={side + 20} text-anchor={i ? "end" : "start"}>
                {formatNumber(end[0], 1)}
              </text>
              <text x={LEFT - 5} y={i ? 14 : side + 3} text-anchor="end">
                {formatNumber(end[1], 1)}
              </text>
            </g>
          ))}
          <text x={LEFT + side / 2} y={side + 20} text-anchor="middle">
            {names[0]}
          </text>
          <text x={LEFT - 5} y={side / 2} text-anchor="end">
            {names[1].slice(0, 5)}
          </text>
        </svg>
      </div>
      <figcaption class="hint">
        {paths.map(({ optimizer, has_diverged }, i) => (
          <span key={optimizer}>
            <svg width={26} height={8} aria-hidden="true">
              <path class="route" d="M1 4h24" stroke-dasharray={DASHES[i]} />
            </svg>
            {i + 1} {t(`optimizer.${optimizer as Computation["optimizer"]}`)}
            {has_diverged && ` (${t("ui.graph.diverges")})`}
          </span>
        ))}
        <span>{t("ui.graph.contours.lighter")}</span>
      </figcaption>
    </figure>
  );
}

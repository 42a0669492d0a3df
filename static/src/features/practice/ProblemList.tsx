import { range } from "../../model/maths";
import type { Problem } from "../../model/types";
import { t } from "../../preferences";
import { layerTitle } from "../../ui/names";
import { Tex } from "../../ui/Tex";
import { Slots } from "./Slots";

const [MOST_UNITS, MOST_LAYERS, GAP, PITCH] = [6, 6, 96, 34];

/** A problem as a textbook sets it: a sketch or the operations, what is given, and the blanks. */
export function ProblemList({ problem }: { problem: Problem }) {
  const { given, tables, operations, blanks, sizes, samples_as } = problem;
  const inTables = new Set(tables.flatMap(({ rows }) => rows.flat()));
  const textOf = (quantity: string | null) => given.find((x) => x.quantity === quantity)?.text;
  const isSketched = sizes.length <= MOST_LAYERS && Math.max(...sizes) <= MOST_UNITS;
  return (
    <div class="problem-list">
      <div class="outline">
        {problem.graph ? (
          operations.map(
            ({ node, label, code }) => code && <code key={node}>{`${label} = ${code}`}</code>,
          )
        ) : (
          <>
            {isSketched ? <Sketch sizes={sizes} /> : <b>{sizes.join("-")}</b>}
            <p class="hint">{t(`ui.practice.scripts.${samples_as}`)}</p>
          </>
        )}
      </div>
      <section>
        <h3>{t("ui.practice.given")}</h3>
        <div class="givens">
          {tables.map(({ symbol, rows }) => (
            <div class="slot" key={symbol}>
              <Tex source={symbol} large />
              <span class="array" style={{ "--across": rows[0].length }}>
                {rows.flat().map((quantity, i) => (
                  <b key={i}>{textOf(quantity) ?? "·"}</b>
                ))}
              </span>
            </div>
          ))}
          <Slots items={given.filter(({ quantity }) => !inTables.has(quantity))} />
        </div>
        {inTables.has(null) && <p class="hint">{t("ui.practice.gaps")}</p>}
      </section>
      <section>
        <h3>{t("ui.practice.find")}</h3>
        <div class="fields">
          <Slots items={blanks} />
        </div>
      </section>
    </div>
  );
}

function Sketch({ sizes }: { sizes: number[] }) {
  const height = PITCH * Math.max(...sizes) + 24;
  const units = sizes.flatMap((count, l) =>
    range(count).map((k) => ({
      ...{ l, k, x: GAP * (l + 0.5) },
      y: 24 + (height - 24) / 2 + PITCH * (k - (count - 1) / 2),
    })),
  );
  const wires = units.flatMap((to) =>
    units.filter(({ l }) => l === to.l - 1).map(({ x, y }) => `M${x} ${y}L${to.x} ${to.y}`),
  );
  return (
    <svg
      viewBox={`0 0 ${GAP * sizes.length} ${height}`}
      style={{ "--layers": sizes.length }}
      role="img"
      aria-label={sizes.join("-")}
    >
      <path d={wires.join("")} />
      {units.map(({ l, k, x, y }) => (
        <g key={`${l} ${k}`}>
          <circle cx={x} cy={y} r={13} />
          <text x={x} y={y + 4.5}>
            {k + 1}
          </text>
          {k === 0 && (
            <text x={x} y={15}>
              {layerTitle(l, sizes.length - 1)}
            </text>
          )}
        </g>
      ))}
    </svg>
  );
}

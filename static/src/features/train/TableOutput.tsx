/** What a network makes of a table, in the table's own units. */

import { useMemo, useState } from "preact/hooks";
import type { Encoding } from "../../model/encoding";
import { shortened, withUnit } from "../../model/encoding";
import { formatNumber } from "../../model/format";
import { clamp, mix } from "../../model/maths";
import type { Description, Experiment, Schemas, Trained } from "../../model/types";
import { t } from "../../preferences";
import { useSession } from "../../session/context";
import { Note, Segmented, Toggle } from "../../ui/controls";
import { complain } from "../../ui/status";
import { asPercent } from "./Curves";
import { Examples } from "./Digits";
import { NewRow } from "./NewRow";
import { Surface } from "./Surface";

type Tab = "picture" | "results" | "new_row";

interface Props {
  trained: Trained;
  description: Description;
  setup: Experiment;
  encoding: Encoding;
}

export function TableOutput({ trained, description, setup, encoding }: Props) {
  const tabs: Tab[] = [
    ...(description.low.length ? ["picture" as const] : []),
    "results",
    "new_row",
  ];
  const [wanted, setTab] = useState(tabs[0]);
  const [isScaled, setScaled] = useState(false);
  const examples = useMemo(() => <Examples description={description} />, [description]);
  const [tab, { results }] = [tabs.includes(wanted) ? wanted : tabs[0], trained];
  if (!results) return null;
  const { target } = encoding;
  const shown = (value: number | string) =>
    isScaled && typeof value === "number"
      ? formatNumber((value - (target.mean ?? 0)) / (target.spread ?? 1))
      : withUnit(target, value);
  const size = (error: number) =>
    target.categories
      ? asPercent(error)
      : isScaled
        ? formatNumber(error / (target.spread ?? 1))
        : withUnit(target, Number(error.toPrecision(3)));
  const judged = t(results.is_test ? "ui.results.on_test" : "ui.results.on_train");
  return (
    <>
      <Segmented
        label={t("ui.train.output")}
        value={tab}
        options={tabs.map((name) => [name, t(`ui.results.${name}`)])}
        onChange={setTab}
      />
      <p class="typical">
        <span>
          {t(target.categories ? "ui.results.wrong" : "ui.results.error", { rows: judged })}{" "}
          <b>{size(results.error)}</b>
        </span>
        <span class="hint">
          {t(target.categories ? "ui.results.guessing_class" : "ui.results.guessing_mean")}{" "}
          <b>{size(results.guessing_error)}</b>
        </span>
      </p>
      {tab === "picture" && (
        <Surface
          trained={trained}
          description={description}
          data={setup.data}
          isScaled={isScaled}
        />
      )}
      {tab === "results" && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        <div class="table-results" tabIndex={0}>
          {!target.categories && <Agreement results={results} name={target.name} shown={shown} />}
          <WorstRows rows={results.worst} shown={shown} />
          {!description.low.length && examples}
        </div>
      )}
      <div class="table-results" hidden={tab !== "new_row"}>
        <NewRow
          key={description}
          encoding={encoding}
          shown={shown}
          experiment={
            tab === "new_row" ? { ...setup, network: trained.network, state: null } : null
          }
        />
      </div>
      {(!target.categories || tab === "picture") && (
        <Toggle label={t("ui.results.scaled")} value={isScaled} onChange={setScaled} />
      )}
    </>
  );
}

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [340, 170, 74, 10, 8, 36];

/** Predicted against true. A perfect network's points lie on the line. */
function Agreement({
  results,
  name,
  shown,
}: {
  results: Schemas["Results"];
  name: string;
  shown(value: number): string;
}) {
  const [least, most] = [Math.min(...results.true), Math.max(...results.true)];
  const margin = (most - least) / 8 || 1;
  const part = (value: number) =>
    clamp((value - least + margin) / (most - least + 2 * margin), 0, 1);
  const x = (value: number) => mix(LEFT, WIDTH - RIGHT, part(value));
  const y = (value: number) => mix(HEIGHT - BOTTOM, TOP, part(value));
  const [middleX, middleY] = [(LEFT + WIDTH - RIGHT) / 2, (TOP + HEIGHT - BOTTOM) / 2];
  return (
    <figure class="plot agreement">
      <svg
        viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
        role="img"
        aria-label={t("ui.results.agreement", { name })}
      >
        <path class="axis" d={`M${LEFT} ${TOP}V${HEIGHT - BOTTOM}H${WIDTH - RIGHT}`} />
        <path class="guide" d={`M${LEFT} ${HEIGHT - BOTTOM}L${WIDTH - RIGHT} ${TOP}`} />
        <path
          class="dots"
          d={results.true.map((value, i) => `M${x(value)} ${y(results.predicted[i])}h0`).join("")}
        />
        {[...new Set([least, most])].map((value) => (
          <g key={value}>
            <text x={x(value)} y={HEIGHT - BOTTOM + 14} text-anchor="middle">
              {shown(value)}
            </text>
            <text x={LEFT - 5} y={y(value) + 4} text-anchor="end">
              {shown(value)}
            </text>
          </g>
        ))}
        <text x={middleX} y={HEIGHT - 5} text-anchor="middle">
          {t("ui.results.true_of", { name: shortened([name], 16)[0] })}
        </text>
        <text x={LEFT - 5} y={middleY + 4} text-anchor="end">
          {t("ui.results.predicted")}
        </text>
      </svg>
    </figure>
  );
}

function WorstRows({
  rows,
  shown,
}: {
  rows: Schemas["MissedRow"][];
  shown(value: number | string): string;
}) {
  const { stepThrough } = useSession();
  if (!rows.length) return <Note icon="check">{t("ui.results.all_right")}</Note>;
  return (
    <table class="table-row worst">
      <thead>
        <tr>
          <th>{t("ui.results.worst")}</th>
          <th>{t("ui.results.true")}</th>
          <th>{t("ui.results.predicted")}</th>
        </tr>
      </thead>
      <tbody>
        {rows.map((row, i) => (
          <tr key={i}>
            <th>
              <button
                type="button"
                class="link"
                title={t("ui.train.step_through")}
                onClick={() => stepThrough(row).catch(complain)}
              >
                {row.line ? t("ui.table.line", { line: row.line }) : t("ui.train.step_through")}
              </button>{" "}
              {row.is_test && <small class="hint">{t("ui.train.test")}</small>}
            </th>
            <td>{shown(row.true)}</td>
            <td>{shown(row.predicted)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** The sample in view as a row of its table, beside the scaled numbers that the network takes. */

import type { Encoding } from "../../model/encoding";
import { cellOf, featuresOf, outputNames } from "../../model/encoding";
import { formatNumber, listing } from "../../model/format";
import type { Moment } from "../../model/moment";
import { makes } from "../../model/moment";
import { parse } from "../../model/quantity";
import type { Explanation, Trace } from "../../model/types";
import { t } from "../../preferences";
import { Note } from "../../ui/controls";

const MOST_COLUMNS = 30;

const columnOf = (values: Trace["targets"], { sample }: Trace) =>
  values?.map((row) => row[sample]) ?? [];

export function TableRow({ trace, encoding }: { trace: Trace; encoding: Encoding }) {
  const [features, inputs] = [featuresOf(encoding), columnOf(trace.layers[0].a, trace)];
  const rows = encoding.inputs.slice(0, MOST_COLUMNS).map((feature) => {
    const [first, last] = [features.indexOf(feature), features.lastIndexOf(feature)];
    return { feature, values: inputs.slice(first, last + 1) };
  });
  rows.push({ feature: encoding.target, values: columnOf(trace.targets, trace) });
  return (
    <table class="table-row">
      <thead>
        <tr>
          <td />
          <th>{t("ui.row.in_table")}</th>
          <th>{t("ui.row.scaled")}</th>
        </tr>
      </thead>
      <tbody>
        {rows.map(({ feature, values }) => (
          <tr key={feature.name}>
            <th>
              {feature === encoding.target && "→ "}
              {feature.name}
            </th>
            <td>{cellOf(feature, values)}</td>
            <td>
              {listing(
                values.map((value) => formatNumber(value, trace.digits)),
                6,
              )}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** The network's answer, from the step that works it out. */
export function Answer({ moment: { trace, step, depth, age } }: { moment: Moment }) {
  const { target } = trace.encoding ?? {};
  const last = { what: "a", l: depth, k: trace.sizes[depth] - 1 };
  if (!target || !(age(last) === 0 || step.phase === "loss" || makes(step, "new_a"))) return null;
  const outputs = trace.layers[depth][makes(step, "new_a") ? "new_a" : "a"];
  const [predicted, truth] = [outputs, trace.targets].map((values) =>
    cellOf(target, columnOf(values, trace)),
  );
  return <Note>{t("ui.row.answer", { name: target.name, predicted, truth })}</Note>;
}

/** What an input, an output or a target stands for. */
export function InTableUnits({
  moment: { trace, depth },
  explained,
}: {
  moment: Moment;
  explained: Explanation;
}) {
  const [{ encoding }, { what, l, k }] = [trace, parse(explained.quantity)];
  if (!encoding || !["a", "new_a", "targets"].includes(what) || (l > 0 && l < depth)) return null;
  const feature = l ? encoding.target : featuresOf(encoding)[k];
  if (feature.categories)
    return <Note>{(l ? outputNames(encoding) : trace.feature_names)[k]}</Note>;
  const number = explained.value ?? NaN;
  const [mean, spread, scaled] = [feature.mean ?? 0, feature.spread ?? 1, number].map((value) =>
    formatNumber(value, trace.digits, 4),
  );
  const value = cellOf(feature, [number]);
  return <Note>{t("ui.row.unscaled", { name: feature.name, mean, spread, scaled, value })}</Note>;
}

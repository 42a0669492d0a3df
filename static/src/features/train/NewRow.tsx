/** A form that asks the network about a row of the user's own. */

import { signal } from "@preact/signals";
import { useMemo, useState } from "preact/hooks";
import { api } from "../../api/client";
import type { Encoding, Feature } from "../../model/encoding";
import { labelsOf, withUnit } from "../../model/encoding";
import { formatNumber } from "../../model/format";
import type { Experiment } from "../../model/types";
import { language, t } from "../../preferences";
import { useSession } from "../../session/context";
import { Select } from "../../ui/controls";
import { complain, tell } from "../../ui/status";
import { Failure } from "../../ui/useAnswer";
import { useLatest } from "./useLatest";

const FIELDS_AT_FIRST = 40;

interface Props {
  encoding: Encoding;
  /** Null while the form is out of sight. */
  experiment: Experiment | null;
  shown(value: number | string): string;
}

function usual({ categories, unit, fill = 0, decimal_comma }: Feature) {
  const number = unit === "%" ? withUnit({ name: "", unit }, fill) : formatNumber(fill, 6);
  return categories?.[0] ?? (decimal_comma ? number.replace(".", ",") : number);
}

/** The last row that was typed, which outlasts a visit to the stepper. */
const typed = signal<{ columns: string; row: Record<string, string> } | null>(null);

export function NewRow({ encoding: { inputs, target }, experiment, shown }: Props) {
  const { stepThrough } = useSession();
  const columns = JSON.stringify(
    [...inputs, target].map((one) => [one.name, one.unit, labelsOf(one)]),
  );
  const untouched = useMemo(
    () => Object.fromEntries(inputs.map((one) => [one.name, usual(one)])),
    [columns],
  );
  const row = typed.value?.columns === columns ? typed.value.row : untouched;
  const [count, setCount] = useState(FIELDS_AT_FIRST);
  const asked = useLatest(
    experiment && (async () => ({ row, ...(await api.predict({ experiment, rows: [row] })) })),
    [row, experiment?.network, language.value],
  );
  const answer = asked.failure ? null : asked.answer;
  const [predicted] = answer?.predictions ?? [];

  function field(feature: Feature, label = feature.name) {
    const [labels, value] = [labelsOf(feature), row[feature.name] ?? ""];
    const set = (text: string) => {
      typed.value = { columns, row: { ...row, [feature.name]: text } };
    };
    if (labels) {
      const options = [...(feature === target ? [""] : []), ...labels];
      return (
        <Select
          key={label}
          label={label}
          value={value}
          options={options.map((one) => [one, one || "–"])}
          onChange={set}
        />
      );
    }
    return (
      <label key={label} class="field entry">
        <span>{feature.unit ? `${label} (${feature.unit})` : label}</span>
        <input
          value={value}
          autocomplete="off"
          maxLength={100}
          onInput={({ currentTarget }) => set(currentTarget.value)}
        />
      </label>
    );
  }

  function step() {
    const [[inputs], [targets]] = [answer?.inputs ?? [], answer?.targets ?? []];
    stepThrough({ inputs, targets }).then(
      () => row[target.name] || tell(t("ui.row.no_truth")),
      complain,
    );
  }

  return (
    <>
      <div class="prediction">
        <Failure of={asked} />
        {predicted !== undefined && (
          <>
            <output aria-busy={answer?.row !== row}>
              {target.name}: <b>{shown(predicted)}</b>
            </output>
            <button type="button" disabled={answer?.row !== row} onClick={step}>
              {t("ui.row.step")}
            </button>
          </>
        )}
      </div>
      <div class="settings">
        {inputs.slice(0, count).map((feature) => field(feature))}
        {count < inputs.length && (
          <button type="button" onClick={() => setCount(inputs.length)}>
            {t("ui.train.more_units", { count: inputs.length - count })}
          </button>
        )}
        {field(target, t("ui.row.truth", { name: target.name }))}
      </div>
    </>
  );
}

import { useState } from "preact/hooks";
import type { Data, Description, Schemas } from "../../model/types";
import { t } from "../../preferences";
import { sets } from "../../session/catalogue";
import { useSession } from "../../session/context";
import { lastTable } from "../../session/own";
import { Select } from "../../ui/controls";
import { Entry, wholeNumber } from "../../ui/Entry";
import { complain } from "../../ui/status";
import { chooseNewTable, chooseTable } from "../exchange/opening";
import { asPercent } from "./Curves";

export type Named = Required<Schemas["NamedData"]>;

/** Changes some options of a built-in set. */
export function useAmend() {
  const { fitTo } = useSession().training;
  return (change: (present: Named) => Partial<Named>) =>
    fitTo((present) => ({ ...(present as Named), ...change(present as Named) }));
}

export function DataControls({ data, description }: { data: Data; description: Description }) {
  const [{ fitTo, isTuned, isBlank }, amend] = [useSession().training, useAmend()];
  const set = (options: Partial<Named>) => amend(() => options).catch(complain);
  const chosen = sets.value.find(({ name }) => "name" in data && name === data.name);
  const { size, noise, seed, test_fraction, bits } = data as Named;
  const has = (option: Schemas["BuiltinSet"]["options"][number]) =>
    chosen?.options.includes(option) ??
    ("table" in data && ["seed", "test_fraction"].includes(option));
  const offered = Object.keys(chosen?.features ?? {}) as Named["features"];
  const usedIn = ({ features }: Named) =>
    features?.length ? features : offered.slice(0, description.low.length);
  const toggle = (feature: string) =>
    amend((present) => {
      const kept = offered.filter((name) => usedIn(present).includes(name) !== (name === feature));
      return kept.length ? { features: kept } : {};
    }).catch(complain);

  return (
    <section class="settings">
      <h2>{t("ui.train.data")}</h2>
      <Select
        bare
        label={t("ui.train.data")}
        value={chosen?.name}
        options={[
          ...(chosen && !lastTable.value ? [] : [[undefined, t("ui.train.own_data")] as const]),
          ...sets.value.map(({ name, title }) => [name, title] as const),
        ]}
        onChange={(name) =>
          fitTo(
            (present) =>
              (!name && lastTable.value) || {
                name: name as Named["name"],
                points: "points" in present ? present.points : [],
              },
          ).catch(complain)
        }
      />
      <button
        type="button"
        class="whole"
        onClick={() => ("table" in data ? chooseTable(data) : chooseNewTable())}
      >
        {t("table" in data ? "ui.table.change" : "ui.table.own")}
      </button>
      {has("size") && (
        <Slider
          label={t("ui.train.size")}
          value={size}
          stops={[20, 50, 100, 200, 250, 300, 500, 1000, 2000]}
          onChange={(size) => set({ size })}
        />
      )}
      {has("noise") && (
        <Slider
          label={t("ui.train.noise")}
          value={noise}
          stops={[0, 0.05, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8]}
          onChange={(noise) => set({ noise })}
        />
      )}
      {has("bits") && (
        <Slider
          label={t("ui.train.bits")}
          value={bits}
          stops={[2, 3, 4, 5, 6, 7, 8, 9, 10]}
          onChange={(bits) => set({ bits })}
        />
      )}
      {has("test_fraction") && (
        <Slider
          label={t("ui.train.test_split")}
          value={test_fraction}
          stops={[0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.7, 0.9]}
          format={asPercent}
          onChange={(test_fraction) => set({ test_fraction })}
        />
      )}
      {has("seed") && (
        <div class="field">
          <span>{t("ui.train.data_seed")}</span>
          <Entry
            label={t("ui.train.data_seed")}
            text={`${seed}`}
            submit={async (text) => amend(() => ({ seed: wholeNumber(text, 0) }))}
          />
        </div>
      )}
      {has("features") && (
        <fieldset class="chips whole" aria-label={t("ui.edit.inputs.grid")}>
          <span class="caption">{t("ui.edit.inputs.grid")}</span>
          {Object.entries(chosen?.features ?? {}).map(([name, symbol]) => (
            <button
              type="button"
              key={name}
              aria-pressed={usedIn(data as Named).some((used) => used === name)}
              onClick={() => toggle(name)}
            >
              {symbol}
            </button>
          ))}
        </fieldset>
      )}
      <p class="hint whole">
        {!isBlank.value &&
          t("ui.train.counts", { train: description.train_size, test: description.test_size })}{" "}
        {chosen?.credit && t("ui.source", { source: chosen.credit })}
      </p>
      {isTuned.value && (
        <button
          type="button"
          class="link whole"
          onClick={() => fitTo((present) => present, false).catch(complain)}
        >
          {t("ui.train.suggested")}
        </button>
      )}
    </section>
  );
}

function Slider(props: {
  label: string;
  value: number;
  stops: number[];
  format?(value: number): string;
  onChange(value: number): Promise<unknown>;
}) {
  const { label, value, format = String } = props;
  const stops = [...new Set([...props.stops, value])].toSorted((a, b) => a - b);
  const [held, setHeld] = useState<number | null>(null);
  const at = held ?? stops.indexOf(value);
  return (
    <label class="field">
      <span>
        {label} <b>{format(stops[at])}</b>
      </span>
      <input
        type="range"
        max={stops.length - 1}
        value={at}
        aria-valuetext={format(stops[at])}
        onInput={({ currentTarget }) => setHeld(currentTarget.valueAsNumber)}
        onChange={({ currentTarget }) =>
          props.onChange(stops[currentTarget.valueAsNumber]).finally(() => setHeld(null))
        }
      />
    </label>
  );
}

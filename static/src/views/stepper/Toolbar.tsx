import { written } from "../../model/format";
import { runFrom } from "../../model/run";
import type { Experiment } from "../../model/types";
import { predicting } from "../../state/player";
import { digits, t, theme } from "../../state/preferences";
import { isChecking } from "../../state/questions";
import { go } from "../../state/route";
import { choices, openPreset, presets } from "../../state/startup";
import { complain } from "../../state/status";
import { begin } from "../../state/training/setup";
import {
  configure,
  drawing,
  edit,
  future,
  past,
  redo,
  undo,
  type Work,
} from "../../state/workspace";
import { IconButton, Menu, Segmented, Select, Toggle } from "../common/controls";
import { Entry, wholeNumber } from "../common/Entry";

export function Toolbar({ work, hasRules = true }: { work: Work; hasRules?: boolean }) {
  const { experiment } = work;
  return (
    <div class="toolbar">
      <PresetPicker work={work} />
      {hasRules && (
        <div class="rules">
          <span class="caption">{t("ui.backward_rule")}</span>
          <Segmented
            label={t("ui.backward_rule")}
            value={experiment.rule}
            options={choices.value?.rules.map((rule) => [rule, t(`rule.${rule}`)] as const) ?? []}
            onChange={(rule) => configure({ rule })}
          />
        </div>
      )}
      <div class="tools">
        <IconButton icon="undo" label={t("ui.undo")} disabled={!past.value.length} onClick={undo} />
        <IconButton
          icon="redo"
          label={t("ui.redo")}
          disabled={!future.value.length}
          onClick={redo}
        />
        <div class="rate wide-only">
          <LearningRate experiment={experiment} />
        </div>
        <Menu label={t("ui.settings")} icon="sliders">
          <Settings experiment={experiment} />
        </Menu>
      </div>
    </div>
  );
}

function PresetPicker({ work: { preset, experiment, ...work } }: { work: Work }) {
  const isEdited = work.isEdited || experiment.state !== null;
  const title = presets.value.find(({ id }) => id === preset)?.title;
  return (
    <label class="presets">
      <span class="caption">{t("ui.example")}</span>
      <select
        aria-label={t("ui.example")}
        value={isEdited || !title ? "" : (preset ?? "")}
        onChange={({ currentTarget }) => openPreset(currentTarget.value).catch(complain)}
      >
        {(isEdited || !title) && (
          <option value="">
            {title
              ? t(work.isEdited ? "ui.example.edited" : "ui.example.continued", { title })
              : t("ui.example.own")}
          </option>
        )}
        {[...Map.groupBy(presets.value, ({ group }) => group)].map(([group, members]) => (
          <optgroup key={group} label={t(`ui.example.${group}`)}>
            {members.map(({ id, title }) => (
              <option key={id} value={id}>
                {title}
              </option>
            ))}
          </optgroup>
        ))}
      </select>
    </label>
  );
}

function LearningRate({ experiment }: { experiment: Experiment }) {
  return (
    <div class="field">
      <span>{t("ui.learning_rate")}</span>
      <Entry
        label={t("ui.learning_rate")}
        text={written(experiment.learning_rate, 6)}
        submit={(value) => edit({ action: "set", quantity: "learning_rate", value })}
      />
    </div>
  );
}

function Settings({ experiment }: { experiment: Experiment }) {
  const draw = (change: Partial<typeof drawing.value>) => {
    drawing.value = { ...drawing.value, ...change };
    return edit({ action: "initialise" });
  };
  return (
    <>
      <div class="narrow-only">
        <LearningRate experiment={experiment} />
      </div>
      <Select
        label={t("ui.loss")}
        value={experiment.loss}
        options={choices.value?.losses.map((name) => [name, t(`loss.${name}`)] as const) ?? []}
        onChange={(name) => edit({ action: "loss", name }).catch(complain)}
      />
      <Toggle
        label={t("ui.train_biases")}
        value={experiment.train_biases}
        onChange={(train_biases) => configure({ train_biases })}
      />
      <Toggle
        label={t("ui.predict")}
        value={predicting.value}
        onChange={(on) => (predicting.value = on)}
      />
      <button type="button" onClick={() => (isChecking.value = true)}>
        {t("ui.check.all")}
      </button>
      <button type="button" onClick={() => trainFrom(experiment).catch(complain)}>
        {t("ui.train.this")}
      </button>
      <hr />
      <div class="controls">
        <Select
          label={t("ui.initialiser")}
          value={drawing.value.initialiser}
          options={
            choices.value?.initialisers.map((name) => [name, t(`initialiser.${name}`)] as const) ??
            []
          }
          onChange={(initialiser) => draw({ initialiser }).catch(complain)}
        />
        <div class="field">
          <span>{t("ui.seed")}</span>
          <Entry
            label={t("ui.seed")}
            text={`${drawing.value.seed}`}
            submit={async (text) => draw({ seed: wholeNumber(text, 0) })}
          />
        </div>
      </div>
      <button type="button" onClick={() => draw({ seed: drawing.value.seed + 1 }).catch(complain)}>
        {t("ui.draw")}
      </button>
      <hr />
      <div class="controls">
        <Select
          label={t("ui.digits")}
          value={digits.value}
          options={[2, 3, 4, 6, 9].map((count) => [count, `${count}`])}
          onChange={(count) => (digits.value = count)}
        />
        <Select
          label={t("ui.theme")}
          value={theme.value}
          options={(["system", "light", "dark"] as const).map((name) => [
            name,
            t(`ui.theme.${name}`),
          ])}
          onChange={(name) => (theme.value = name)}
        />
      </div>
      <p class="hint wide-only">{t("ui.keys")}</p>
    </>
  );
}

export function SamplePicker({
  sample,
  samples,
  onChange,
}: {
  sample: number;
  samples: number;
  onChange(sample: number): void;
}) {
  if (samples === 1) return null;
  return (
    <div class="counter">
      <IconButton
        icon="back"
        label={t("ui.sample.previous")}
        onClick={() => onChange((sample + samples - 1) % samples)}
      />
      <span aria-live="polite">{t("ui.sample_of", { sample: sample + 1, samples })}</span>
      <IconButton
        icon="next"
        label={t("ui.sample.next")}
        onClick={() => onChange((sample + 1) % samples)}
      />
    </div>
  );
}

async function trainFrom(experiment: Experiment) {
  await begin(runFrom(experiment));
  go("train");
}

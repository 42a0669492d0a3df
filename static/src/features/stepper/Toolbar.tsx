import { formatNumber } from "../../model/format";
import type { Experiment, Preset, Trace } from "../../model/types";
import { t, theme, usualDigits } from "../../preferences";
import { choices, presets } from "../../session/catalogue";
import { useSession } from "../../session/context";
import type { Work } from "../../session/stepper";
import { UndoRedo } from "../../session/UndoRedo";
import { IconButton, Menu, Segmented, Select, Toggle, wished } from "../../ui/controls";
import { Entry, wholeNumber } from "../../ui/Entry";
import { complain } from "../../ui/status";
import { isChecking } from "./GradientCheck";

export function Toolbar({ work, hasRules = true }: { work: Work; hasRules?: boolean }) {
  const [{ experiment }, { history, stepper }] = [work, useSession()];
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
            onChange={(rule) => stepper.configure({ rule }).catch(complain)}
          />
        </div>
      )}
      <div class="tools">
        <UndoRedo history={history} />
        <div class="rate wide-only">
          <LearningRate experiment={experiment} />
        </div>
        <Menu label={t("ui.settings")} icon="sliders">
          <Settings work={work} />
        </Menu>
      </div>
    </div>
  );
}

function PresetPicker({ work: { preset, experiment, ...work } }: { work: Work }) {
  const isEdited = work.isEdited || experiment.state !== null;
  const named = (wanted: string | null) => presets.value.find(({ id }) => id === wanted);
  const [title, { startPreset }] = [named(preset)?.title, useSession().stepper];
  const inForce = isEdited || !title ? "" : (preset ?? "");
  return (
    <label class="presets">
      <span class="caption">{t("ui.example")}</span>
      <select
        aria-label={t("ui.example")}
        value={inForce}
        onChange={(event) => startPreset(named(wished(event, inForce)) as Preset)}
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
  const { edit } = useSession().stepper;
  return (
    <div class="field">
      <span>{t("ui.learning_rate")}</span>
      <Entry
        label={t("ui.learning_rate")}
        text={formatNumber(experiment.learning_rate, 6)}
        submit={(value) => edit({ action: "set", quantity: "learning_rate", value })}
      />
    </div>
  );
}

function Settings({ work: { experiment, drawing, lens } }: { work: Work }) {
  const { stepper, player, open } = useSession();
  const [{ edit, configure, look }, { predicting }] = [stepper, player];
  const draw = (change: (present: typeof drawing) => Partial<typeof drawing>) =>
    edit({ action: "initialise" }, (present) => ({ ...present, ...change(present) }));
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
        onChange={(train_biases) => configure({ train_biases }).catch(complain)}
      />
      <Toggle
        label={t("ui.predict")}
        value={predicting.value}
        onChange={(on) => (predicting.value = on)}
      />
      <button type="button" onClick={() => (isChecking.value = true)}>
        {t("ui.check.all")}
      </button>
      <button
        type="button"
        onClick={() => open({ experiment, viewpoint: { page: "train" } }).catch(complain)}
      >
        {t("ui.train.this")}
      </button>
      <hr />
      <div class="controls">
        <Select
          label={t("ui.initialiser")}
          value={drawing.initialiser}
          options={
            choices.value?.initialisers.map((name) => [name, t(`initialiser.${name}`)] as const) ??
            []
          }
          onChange={(initialiser) => draw(() => ({ initialiser })).catch(complain)}
        />
        <div class="field">
          <span>{t("ui.seed")}</span>
          <Entry
            label={t("ui.seed")}
            text={`${drawing.seed}`}
            submit={async (text) => draw(() => ({ seed: wholeNumber(text, 0) }))}
          />
        </div>
      </div>
      <button
        type="button"
        data-repeats
        onClick={() => draw(({ seed }) => ({ seed: seed + 1 })).catch(complain)}
      >
        {t("ui.draw")}
      </button>
      <hr />
      <div class="controls">
        <Select
          label={t("ui.digits")}
          value={lens.digits}
          options={[...new Set([2, 3, 4, 6, 9, lens.digits])].map((count) => [count, `${count}`])}
          onChange={(digits) => {
            usualDigits.value = digits;
            look({ digits });
          }}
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

export function SamplePicker({ trace: { sample, samples } }: { trace: Trace }) {
  const { look } = useSession().stepper;
  const turn = (by: number) => () => look((lens) => ({ sample: (lens.sample + by) % samples }));
  if (samples === 1) return null;
  return (
    <div class="counter">
      <IconButton repeats icon="back" label={t("ui.sample.previous")} onClick={turn(samples - 1)} />
      <span aria-live="polite">{t("ui.sample_of", { sample: sample + 1, samples })}</span>
      <IconButton repeats icon="next" label={t("ui.sample.next")} onClick={turn(1)} />
    </div>
  );
}

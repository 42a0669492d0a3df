/** What stays folded until it is wanted: how the network learns, and how the pass is written. */

import { api } from "../../api/client";
import { formatNumber } from "../../model/format";
import type { Experiment } from "../../model/types";
import { t, theme, usualDigits, usualNotation } from "../../preferences";
import { choices } from "../../session/catalogue";
import { useSession } from "../../session/context";
import type { Work } from "../../session/stepper";
import { Select, Toggle } from "../../ui/controls";
import { Entry, wholeNumber } from "../../ui/Entry";
import { NotationChoice } from "../../ui/NotationChoice";
import { complain, tell, waitFor } from "../../ui/status";
import { isChecking } from "./GradientCheck";

export function Hyperparameter({
  name,
  experiment,
}: {
  name: "learning_rate" | "momentum" | "l1" | "l2";
  experiment: Experiment;
}) {
  const [{ edit }, label] = [useSession().stepper, t(`setting.${name}`)];
  return (
    <div class="field">
      <span>{label}</span>
      <Entry
        label={label}
        text={formatNumber(experiment[name], 6)}
        submit={(value) => edit({ action: "set", quantity: name, value })}
      />
    </div>
  );
}

export function Writing({ work: { lens, experiment } }: { work: Work }) {
  const { look } = useSession().stepper;
  return (
    <>
      <NotationChoice
        value={lens}
        onChange={(chosen) => {
          usualNotation.value = chosen;
          look(chosen);
        }}
      />
      {experiment.rule !== "gradient" && <p class="hint">{t("ui.notation.sharing")}</p>}
      <DigitsChoice value={lens.digits} onChange={(digits) => look({ digits })} />
    </>
  );
}

export const DigitsChoice = ({
  value,
  onChange,
}: {
  value: number;
  onChange(digits: number): void;
}) => (
  <Select
    label={t("ui.digits")}
    value={value}
    options={[...new Set([2, 3, 4, 6, 9, value])].map((count) => [count, `${count}`])}
    onChange={(digits) => {
      usualDigits.value = digits;
      onChange(digits);
    }}
  />
);

export const ThemeChoice = () => (
  <Select
    label={t("ui.theme")}
    value={theme.value}
    options={(["system", "light", "dark"] as const).map((name) => [name, t(`ui.theme.${name}`)])}
    onChange={(name) => (theme.value = name)}
  />
);

export function Settings({ work }: { work: Work }) {
  const [{ player, open }, { experiment }] = [useSession(), work];
  const hasTargets = Boolean(player.moment.value?.trace.targets);
  async function showAsGraph() {
    const { graph, notes } = await api.asGraph({ ...experiment, samples_as: work.lens.samples_as });
    await open({ graph, viewpoint: { view: "diagram" } });
    // After the change of page, which ends any notice.
    if (notes.length) setTimeout(() => tell(notes.join(" ")), 100);
  }
  return (
    <>
      <Learning work={work} hasTargets={hasTargets} />
      <hr />
      <Toggle
        label={t("ui.predict")}
        value={player.predicting.value}
        onChange={(on) => (player.predicting.value = on)}
      />
      <button type="button" disabled={!hasTargets} onClick={() => (isChecking.value = true)}>
        {t("ui.check.all")}
      </button>
      <button
        type="button"
        disabled={!hasTargets}
        onClick={() => open({ experiment, viewpoint: { page: "train" } }).catch(complain)}
      >
        {t("ui.train.this")}
      </button>
      <button type="button" onClick={() => waitFor(showAsGraph()).catch(complain)}>
        {t("ui.graph.of_network")}
      </button>
      <hr />
      <Drawing drawing={work.drawing} />
      <hr />
      <ThemeChoice />
      <p class="hint wide-only">{t("ui.keys")}</p>
    </>
  );
}

function Learning({ work, hasTargets }: { work: Work; hasTargets: boolean }) {
  const { experiment, lastTargets: earlier } = work;
  const { edit, configure } = useSession().stepper;
  const set = (settings: Partial<Experiment>) => configure(settings).catch(complain);
  const batchSizes = [...new Set([null, 1, 2, 4, 8, 16, 32, experiment.batch_size])];
  return (
    <>
      <Select
        label={t("setting.loss")}
        value={experiment.loss}
        options={choices.value?.losses.map((name) => [name, t(`loss.${name}`)] as const) ?? []}
        onChange={(name) => edit({ action: "loss", name }).catch(complain)}
      />
      <div class="controls">
        <Select
          label={t("setting.reduction")}
          value={experiment.reduction}
          options={(["mean", "sum"] as const).map((name) => [name, t(`reduction.${name}`)])}
          onChange={(reduction) => set({ reduction })}
        />

        <Select
          label={t("setting.batch_size")}
          value={experiment.batch_size}
          options={batchSizes.map((size) => [size, `${size ?? t("ui.train.all_samples")}`])}
          onChange={(batch_size) => set({ batch_size })}
        />
        <Select
          label={t("setting.shuffle")}
          value={experiment.shuffle}
          options={[true, false].map((on) => [on, t(`shuffle.${on}`)])}
          onChange={(shuffle) => set({ shuffle })}
        />
      </div>
      <div class="controls">
        <Select
          label={t("setting.optimizer")}
          value={experiment.optimizer}
          options={
            choices.value?.optimizers.map((name) => [name, t(`optimizer.${name}`)] as const) ?? []
          }
          onChange={(optimizer) => set({ optimizer })}
        />
        {experiment.optimizer === "momentum" && (
          <Hyperparameter name="momentum" experiment={experiment} />
        )}
      </div>
      <div class="controls">
        <div class="narrow-only">
          <Hyperparameter name="learning_rate" experiment={experiment} />
        </div>
        <Hyperparameter name="l1" experiment={experiment} />
        <Hyperparameter name="l2" experiment={experiment} />
      </div>
      <div>
        <Toggle
          label={t("ui.train_biases")}
          value={experiment.train_biases}
          onChange={(train_biases) => set({ train_biases })}
        />
        <Toggle
          label={t("ui.forward_only")}
          value={!hasTargets}
          onChange={(on) => edit({ action: "targets", given: !on, earlier }).catch(complain)}
        />
      </div>
    </>
  );
}

function Drawing({ drawing }: Pick<Work, "drawing">) {
  const { edit } = useSession().stepper;
  const draw = (change: (present: typeof drawing) => Partial<typeof drawing>) =>
    edit({ action: "initialise" }, (present) => ({ ...present, ...change(present) }));
  return (
    <>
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
      <p class="hint">{t(`initialiser.${drawing.initialiser}.about`)}</p>
      <button
        type="button"
        data-repeats
        onClick={() => draw(({ seed }) => ({ seed: seed + 1 })).catch(complain)}
      >
        {t("ui.draw")}
      </button>
    </>
  );
}

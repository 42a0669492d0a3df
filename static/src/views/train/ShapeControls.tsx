import { recipeOf } from "../../model/run";
import type { Activation, Experiment } from "../../model/types";
import { t } from "../../state/preferences";
import { choices } from "../../state/startup";
import { complain } from "../../state/status";
import { reshape } from "../../state/training/setup";
import { IconButton, Select } from "../common/controls";
import { Entry, wholeNumber } from "../common/Entry";

const change = (...[how]: Parameters<typeof reshape>) => reshape(how).catch(complain);

export function UnitCounter({ l, units }: { l: number; units: number }) {
  const resized = (count: (now: number) => number) =>
    reshape((recipe) => ({
      ...recipe,
      sizes: recipe.sizes.with(l, Math.max(1, count(recipe.sizes[l]))),
    }));
  const layer = t("ui.layer.hidden", { layer: l });
  return (
    <div class="counter">
      <IconButton
        icon="minus"
        label={`${layer}: ${t("ui.edit.fewer")}`}
        disabled={units === 1}
        onClick={() => resized((now) => now - 1).catch(complain)}
      />
      <Entry
        label={`${layer}: ${t("ui.edit.units")}`}
        text={`${units}`}
        submit={(text) => resized(() => wholeNumber(text, 1))}
      />
      <IconButton
        icon="plus"
        label={`${layer}: ${t("ui.edit.more")}`}
        onClick={() => resized((now) => now + 1).catch(complain)}
      />
    </div>
  );
}

export function ShapeControls({ setup }: { setup: Experiment }) {
  const { sizes, activations, initialiser, seed } = recipeOf(setup);
  const hidden = sizes.length - 2;

  const deepen = () =>
    change(({ sizes, activations, ...rest }) => ({
      ...rest,
      sizes: sizes.toSpliced(-1, 0, sizes.length > 2 ? sizes[sizes.length - 2] : 4),
      activations: activations.toSpliced(-1, 0, activations.at(-2) ?? "tanh"),
    }));
  const flatten = () =>
    change((recipe) =>
      recipe.sizes.length > 2
        ? {
            ...recipe,
            sizes: recipe.sizes.toSpliced(-2, 1),
            activations: recipe.activations.toSpliced(-2, 1),
          }
        : recipe,
    );
  const activate = (name: Activation) =>
    change((recipe) => ({
      ...recipe,
      activations: recipe.activations.toSpliced(0, hidden, ...Array(hidden).fill(name)),
    }));

  return (
    <section class="settings">
      <h2>{t("ui.stage")}</h2>
      <div class="field">
        <span>{t("ui.train.hidden_layers")}</span>
        <div class="counter">
          <IconButton
            icon="minus"
            label={t("ui.train.fewer_layers")}
            disabled={!hidden}
            onClick={flatten}
          />
          <b>{hidden}</b>
          <IconButton icon="plus" label={t("ui.train.more_layers")} onClick={deepen} />
        </div>
      </div>
      {hidden > 0 && (
        <Select
          label={t("ui.edit.activation")}
          value={activations[0]}
          options={
            choices.value?.hidden_activations.map(
              (name) => [name, t(`activation.${name}`)] as const,
            ) ?? []
          }
          onChange={activate}
        />
      )}
      <Select
        label={t("ui.initialiser")}
        value={"sizes" in setup.network ? initialiser : null}
        options={[
          ...("sizes" in setup.network ? [] : [[null, t("ui.train.own_weights")] as const]),
          ...(choices.value?.initialisers.map(
            (name) => [name, t(`initialiser.${name}`)] as const,
          ) ?? []),
        ]}
        onChange={(name) => change((recipe) => ({ ...recipe, initialiser: name ?? initialiser }))}
      />
      <div class="field">
        <span>{t("ui.train.weight_seed")}</span>
        <Entry
          label={t("ui.train.weight_seed")}
          text={`${seed}`}
          submit={(text) => reshape((recipe) => ({ ...recipe, seed: wholeNumber(text, 0) }))}
        />
      </div>
    </section>
  );
}

import { recipeOf } from "../../model/run";
import type { Activation, Experiment } from "../../model/types";
import { t } from "../../preferences";
import { choices } from "../../session/catalogue";
import { useSession } from "../../session/context";
import { IconButton, Select } from "../../ui/controls";
import { Entry, wholeNumber } from "../../ui/Entry";
import { complain } from "../../ui/status";

const FIRST_HIDDEN_LAYER = { units: 4, activation: "tanh" } as const;

export function UnitCounter({ l, units }: { l: number; units: number }) {
  const { reshape } = useSession().training;
  const resized = (count: (now: number) => number) =>
    reshape(({ sizes }) =>
      l < sizes.length - 1
        ? { action: "resize", layer: l, units: Math.max(1, count(sizes[l])) }
        : null,
    );
  const layer = t("ui.layer.hidden", { layer: l });
  return (
    <div class="counter">
      <IconButton
        repeats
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
        repeats
        icon="plus"
        label={`${layer}: ${t("ui.edit.more")}`}
        onClick={() => resized((now) => now + 1).catch(complain)}
      />
    </div>
  );
}

export function ShapeControls({ setup }: { setup: Experiment }) {
  const { sizes, activations, initialiser, seed } = recipeOf(setup);
  const { reshape, redraw } = useSession().training;
  const change = (...[how]: Parameters<typeof redraw>) => redraw(how).catch(complain);
  const hidden = sizes.length - 2;

  const isMixed = new Set(activations.slice(0, -1)).size > 1;
  const deepen = () =>
    reshape(({ sizes }) => ({
      action: "add_layer",
      layer: sizes.length - 1,
      ...(sizes.length === 2 && FIRST_HIDDEN_LAYER),
    })).catch(complain);
  const flatten = () =>
    reshape(({ sizes }) =>
      sizes.length > 2 ? { action: "remove_layer", layer: sizes.length - 2 } : null,
    ).catch(complain);
  const activate = (name: Activation) =>
    change((recipe) => ({
      ...recipe,
      activations: recipe.activations.map((g, l, all) => (l < all.length - 1 ? name : g)),
    }));

  return (
    <section class="settings">
      <h2>{t("ui.stage")}</h2>
      <div class="field">
        <span>{t("ui.train.hidden_layers")}</span>
        <div class="counter">
          <IconButton
            repeats
            icon="minus"
            label={t("ui.train.fewer_layers")}
            disabled={!hidden}
            onClick={flatten}
          />
          <b>{hidden}</b>
          <IconButton repeats icon="plus" label={t("ui.train.more_layers")} onClick={deepen} />
        </div>
      </div>
      {hidden > 0 && (
        <Select
          label={t("ui.edit.activation")}
          value={isMixed ? null : activations[0]}
          options={[
            ...(isMixed ? [[null, t("ui.train.mixed_activations")] as const] : []),
            ...(choices.value?.hidden_activations.map(
              (name) => [name, t(`activation.${name}`)] as const,
            ) ?? []),
          ]}
          onChange={(name) => name && activate(name)}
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
          submit={(text) => redraw((recipe) => ({ ...recipe, seed: wholeNumber(text, 0) }))}
        />
      </div>
    </section>
  );
}

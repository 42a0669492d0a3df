import type { Preset, Rule, Trace } from "../../model/types";
import { t } from "../../preferences";
import { choices, presets } from "../../session/catalogue";
import { useSession } from "../../session/context";
import type { Work } from "../../session/stepper";
import { UndoRedo } from "../../session/UndoRedo";
import { IconButton, Menu, Segmented } from "../../ui/controls";
import { ExamplePicker } from "../../ui/ExamplePicker";
import { complain } from "../../ui/status";
import { Hyperparameter, Settings, Writing } from "./Settings";

export function useRuleChoice(value: Rule) {
  const { configure } = useSession().stepper;
  return {
    label: t("ui.backward_rule"),
    value,
    options: choices.value?.rules.map((rule) => [rule, t(`rule.${rule}`)] as const) ?? [],
    onChange: (rule: Rule) => configure({ rule }).catch(complain),
  };
}

export function Toolbar({ work, hasRules = true }: { work: Work; hasRules?: boolean }) {
  const [{ experiment }, { history }] = [work, useSession()];
  const rules = useRuleChoice(experiment.rule);
  return (
    <div class="toolbar">
      <PresetPicker work={work} />
      {hasRules && (
        <div class="rules not-on-phone">
          <span class="caption">{rules.label}</span>
          <Segmented {...rules} />
        </div>
      )}
      <div class="tools">
        <UndoRedo history={history} />
        <div class="rate wide-only">
          <Hyperparameter name="learning_rate" experiment={experiment} />
        </div>
        <Menu label={t("ui.notation")} icon="sigma">
          <Writing work={work} />
        </Menu>
        <Menu label={t("ui.settings")} icon="sliders">
          <Settings work={work} />
        </Menu>
      </div>
    </div>
  );
}

function PresetPicker({ work: { preset, experiment, ...work } }: { work: Work }) {
  const isEdited = work.isEdited || experiment.state !== null;
  const origin = presets.value.find(({ id }) => id === preset);
  const title = origin
    ? t(work.isEdited ? "ui.example.edited" : "ui.example.continued", { title: origin.title })
    : t("ui.example.own");
  return (
    <ExamplePicker
      examples={presets.value}
      inForce={origin && !isEdited ? origin : { title }}
      groupTitle={(group) => t(`ui.example.${group as Preset["group"]}`)}
      onChoose={useSession().stepper.startPreset}
    />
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

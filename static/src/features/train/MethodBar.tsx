import type { ComponentChildren } from "preact";
import { api } from "../../api/client";
import { formatNumber } from "../../model/format";
import type { Settings } from "../../model/run";
import type { Experiment, Rule } from "../../model/types";
import { t } from "../../preferences";
import { choices } from "../../session/catalogue";
import { useSession } from "../../session/context";
import { UndoRedo } from "../../session/UndoRedo";
import { Select } from "../../ui/controls";
import { Entry } from "../../ui/Entry";

const STRENGTHS = [0, 0.0001, 0.001, 0.003, 0.01, 0.03, 0.1];

type InBar = Exclude<keyof Settings, "momentum" | "shuffle">;

/** The values on offer for each setting in the bar. They may change in the middle of a run. */
export const offered = (): { [Name in InBar]: Settings[Name][] } => ({
  rule: choices.value?.rules ?? [],
  optimizer: choices.value?.optimizers ?? [],
  learning_rate: [0.0001, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30],
  batch_size: [1, 2, 5, 10, 20, 32, 64, 128, null],
  l1: STRENGTHS,
  l2: STRENGTHS,
});

export function valueName(setting: string, value: string | number | null): string {
  if (value === null) return t("ui.train.all_samples");
  return typeof value === "number"
    ? formatNumber(value, 6)
    : t(`${setting as "rule"}.${value as Rule}`);
}

export function MethodBar({ setup, children }: { setup: Experiment; children: ComponentChildren }) {
  const { history, training } = useSession();
  async function setMomentum(value: string) {
    const edit = { action: "set", quantity: "momentum", value } as const;
    const { momentum } = (await api.edit({ experiment: setup, edit })).experiment;
    await training.tune({ momentum });
  }
  return (
    <div class="toolbar method">
      {children}
      {(Object.entries(offered()) as [InBar, (string | number | null)[]][]).map(
        ([setting, usual]) => {
          const values = [...new Set([...usual, setup[setting]])];
          if (typeof values[0] === "number")
            values.sort((a, b) => Number(a ?? Infinity) - Number(b ?? Infinity));
          return (
            <Select
              key={setting}
              name={setting}
              label={t(`setting.${setting}`)}
              value={setup[setting]}
              options={values.map((value) => [value, valueName(setting, value)])}
              onChange={(value) => training.tune({ [setting]: value })}
            />
          );
        },
      )}
      {setup.optimizer === "momentum" && (
        <div class="field momentum">
          <span>{t("setting.momentum")}</span>
          <Entry
            label={t("setting.momentum")}
            text={formatNumber(setup.momentum, 6)}
            submit={setMomentum}
          />
        </div>
      )}
      <div class="tools">
        <UndoRedo history={history} />
      </div>
    </div>
  );
}

import type { Description, Experiment } from "../../model/types";
import { t } from "../../preferences";
import { useSession } from "../../session/context";
import { Select } from "../../ui/controls";
import { complain } from "../../ui/status";
export function LossControls({
  setup,
  description,
}: {
  setup: Experiment;
  description: Description;
}) {
  const { judgeBy, tune } = useSession().training;
  const losses = description.losses as Experiment["loss"][];
  return (
    <section class="settings judging">
      <div class="whole">
        <Select
          label={t("setting.loss")}
          value={setup.loss}
          options={[...new Set([...losses, setup.loss])].map((name) => [name, t(`loss.${name}`)])}
          onChange={(loss) => judgeBy({ loss }).catch(complain)}
        />
      </div>
      <Select
        label={t("setting.reduction")}
        value={setup.reduction}
        options={(["mean", "sum"] as const).map((name) => [name, t(`reduction.${name}`)])}
        onChange={(reduction) => judgeBy({ reduction }).catch(complain)}
      />
      <Select
        label={t("setting.shuffle")}
        value={setup.shuffle}
        options={[true, false].map((on) => [on, t(`shuffle.${on}`)])}
        onChange={(shuffle) => tune({ shuffle })}
      />
    </section>
  );
}

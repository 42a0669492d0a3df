import { written } from "../../model/format";
import type { Run } from "../../model/run";
import type { Experiment, Trained } from "../../model/types";
import { t } from "../../state/preferences";
import { complain } from "../../state/status";
import { retryAt } from "../../state/training/setup";
import { Note } from "../common/controls";
import { FAULT_MARKS } from "./NetworkMap";

const [SETTLING_STEPS, CLEARLY_WORSE] = [20, 1.5];

export function Troubles({
  run,
  trained: { divergence, diagnoses, now },
  setup,
}: {
  run: Run;
  trained: Trained;
  setup: Experiment;
}) {
  const [first] = run.history;
  const isWorse =
    first && now.step > first.step + SETTLING_STEPS && now.loss > CLEARLY_WORSE * first.loss;
  const rate =
    divergence?.suggested_learning_rate ?? Number((setup.learning_rate / 10).toPrecision(3));
  return (
    <div class="troubles">
      {(divergence || isWorse) && (
        <div role={divergence ? "alert" : undefined}>
          <Note icon="alert">
            {divergence?.message ?? t("ui.train.worse")}{" "}
            <button type="button" class="link" onClick={() => retryAt(rate).catch(complain)}>
              {t("ui.train.retry", { rate: written(rate, 6) })}
            </button>
          </Note>
        </div>
      )}
      {!divergence &&
        diagnoses.map(({ kind, message }) => (
          <Note key={kind}>
            <b class="fault">{FAULT_MARKS[kind]}</b> <b>{t(`ui.fault.${kind}`)}.</b> {message}
          </Note>
        ))}
    </div>
  );
}

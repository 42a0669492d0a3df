import { formatNumber } from "../../model/format";
import type { Trained } from "../../model/types";
import { t } from "../../preferences";
import { useSession } from "../../session/context";
import { Note } from "../../ui/controls";
import { FAULT_MARKS } from "./NetworkMap";
/** It stands in the transport, which is in view on every screen. */
export function MendOffer({ trained: { mend, divergence } }: { trained: Trained }) {
  const { training } = useSession();
  if (!mend && !divergence) return null;
  return (
    <div class="mend" role={divergence ? "alert" : undefined}>
      <Note icon="alert">{divergence?.message ?? mend?.message}</Note>
      {mend && (
        <button type="button" onClick={() => training.mend(mend)}>
          {t(mend.step ? "ui.train.retry" : "ui.train.retry.start", {
            step: mend.step.toLocaleString("en"),
            rate: formatNumber(mend.learning_rate, 6),
          })}
        </button>
      )}
    </div>
  );
}

export const Diagnoses = ({ trained: { divergence, diagnoses } }: { trained: Trained }) => (
  <div class="troubles">
    {!divergence &&
      diagnoses.map(({ kind, message }) => (
        <Note key={kind}>
          <b class="fault">{FAULT_MARKS[kind]}</b> <b>{t(`ui.fault.${kind}`)}.</b> {message}
        </Note>
      ))}
  </div>
);

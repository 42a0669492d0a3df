import { signal } from "@preact/signals";
import { api } from "../../api/client";
import { Refusal } from "../../api/transport";
import { formatNumber } from "../../model/format";
import type { Moment } from "../../model/moment";
import type { Experiment } from "../../model/types";
import { t } from "../../preferences";
import { usePlayer } from "../../session/context";
import { Note } from "../../ui/controls";
import { Dialog } from "../../ui/Dialog";
import { Entry } from "../../ui/Entry";
import { quantityName } from "../../ui/names";
import { useAnswer } from "../../ui/useAnswer";

const MOST_ROWS = 250;

export const isChecking = signal(false);

/** The step h of a finite difference. With none, the server picks one for each parameter. */
export const probeStep = signal<number | null>(null);

function stepIn(text: string): number | null {
  const h = Number(text.normalize("NFKC").replace("−", "-").replace(",", "."));
  if (text.trim() && !(h >= 1e-300 && h <= 1e6)) throw new Refusal(t("ui.check.h.help"), "h");
  return h || null;
}

export function GradientCheck({ experiment, moment }: { experiment: Experiment; moment: Moment }) {
  const [{ trace }, { inspect }] = [moment, usePlayer()];
  const h = probeStep.value;
  const asked = useAnswer(() => api.check({ ...experiment, h }), [experiment, h]);
  const report = asked.isStale ? null : asked.answer;
  const close = () => (isChecking.value = false);
  const checks =
    report?.checks.toSorted(
      (a, b) => Number(a.verdict === "agrees") - Number(b.verdict === "agrees"),
    ) ?? [];
  return (
    <Dialog title={t("ui.check")} onClose={close}>
      <p class="sentence">{t("ui.check.about")}</p>
      <div class="field">
        <span>{t("ui.check.h")}</span>
        <Entry
          label={t("ui.check.h")}
          text={h ? formatNumber(h, 9) : ""}
          submit={async (text) => (probeStep.value = stepIn(text))}
        />
      </div>
      <p role="status">
        <b>{report?.message ?? asked.failure ?? t("ui.working")}</b>
      </p>
      {[...new Map(checks.map((check) => [check.message, check.verdict]))].map(
        ([message, verdict]) => (
          <Note key={message} icon={verdict === "agrees" ? "check" : "alert"}>
            {message}
          </Note>
        ),
      )}
      <div class="table">
        <table>
          <thead>
            <tr>
              <th>{t("ui.check.parameter")}</th>
              <th>{t("ui.check.rule")}</th>
              <th>{t("ui.check.difference")}</th>
              <th>{t("ui.check.verdict")}</th>
            </tr>
          </thead>
          <tbody>
            {checks.slice(0, MOST_ROWS).map(({ quantity, value, finite_difference, verdict }) => (
              <tr key={quantity}>
                <th>
                  <button
                    type="button"
                    class="link"
                    onClick={() => {
                      close();
                      inspect([quantity]);
                    }}
                  >
                    {quantityName(trace, quantity.replace("dw", "weights").replace("db", "biases"))}
                  </button>
                </th>
                <td>{formatNumber(value, trace.digits, 6)}</td>
                <td>{formatNumber(finite_difference, trace.digits, 6)}</td>
                <td>{t(`verdict.${verdict}`)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {checks.length > MOST_ROWS && (
        <p class="hint">{t("ui.check.more", { count: checks.length - MOST_ROWS })}</p>
      )}
    </Dialog>
  );
}

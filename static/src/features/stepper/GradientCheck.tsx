import { signal } from "@preact/signals";
import type { ComponentChild } from "preact";
import { Refusal } from "../../api/transport";
import { formatNumber } from "../../model/format";
import type { Schemas } from "../../model/types";
import { t } from "../../preferences";
import { usePlayer } from "../../session/context";
import { Note } from "../../ui/controls";
import { Dialog } from "../../ui/Dialog";
import { Entry, typedNumber } from "../../ui/Entry";
import { useAnswer } from "../../ui/useAnswer";

const MOST_ROWS = 250;

export const isChecking = signal(false);

/** The step h of a finite difference. With none, the server picks one for each parameter. */
export const probeStep = signal<number | null>(null);

function stepIn(text: string): number | null {
  const h = typedNumber(text);
  if (text.trim() && !(h >= 1e-300 && h <= 1e6)) throw new Refusal(t("ui.check.h.help"), "h");
  return h || null;
}

type Checked = Schemas["Checked"];

interface Props {
  ask(h: number | null): Promise<{ message: string; checks: Checked[] }>;
  /** What the check is of, so that it is made again when that changes. */
  subject: unknown;
  nameOf(check: Checked): ComponentChild;
  digits: number;
}

export function Check({ check, digits }: { check: Checked; digits: number }) {
  return (
    <div class="rows">
      <h3>{t("ui.check")}</h3>
      <p>
        <span>{t("ui.check.rule")}</span>
        <b>{formatNumber(check.value, digits, 6)}</b>
      </p>
      <p>
        <span>{t("ui.check.nudged", { h: formatNumber(check.h) })}</span>
        <b>{formatNumber(check.finite_difference, digits, 6)}</b>
      </p>
      <Note icon={check.verdict === "agrees" ? "check" : "alert"}>{check.message}</Note>
      <button type="button" class="plain-button" onClick={() => (isChecking.value = true)}>
        {t("ui.check.all")}
      </button>
    </div>
  );
}

export function GradientCheck({ ask, subject, nameOf, digits }: Props) {
  const [{ inspect }, h] = [usePlayer(), probeStep.value];
  const asked = useAnswer(() => ask(h), [subject, h]);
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
            {checks.slice(0, MOST_ROWS).map((check) => (
              <tr key={check.quantity}>
                <th>
                  <button
                    type="button"
                    class="link"
                    onClick={() => {
                      close();
                      inspect([check.quantity]);
                    }}
                  >
                    {nameOf(check)}
                  </button>
                </th>
                <td>{formatNumber(check.value, digits, 6)}</td>
                <td>{formatNumber(check.finite_difference, digits, 6)}</td>
                <td>{t(`verdict.${check.verdict}`)}</td>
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

import type { ComponentChildren } from "preact";
import { formatNumber } from "../../model/format";
import type { Run } from "../../model/run";
import { historyWith } from "../../model/run";
import type { Score } from "../../model/types";
import { remembered, t } from "../../preferences";
import { Toggle } from "../../ui/controls";
import { Chart } from "./Chart";

const RUNAWAY = 1e6; // a loss that only a logarithmic axis can show

export const isLogScale = remembered("log-scale", false);

export const asPercent = (share: number) => `${Number((100 * share).toFixed(1))}%`;

/** Loss, accuracy and gradient size, against the epoch. */
export function Curves({ run, now }: { run: Run; now: Score }) {
  const scores = historyWith(run, now);
  const xs = scores.map(({ epoch }) => epoch);
  const changes = run.changes
    .map(({ step }) => scores.findLast((score) => score.step <= step)?.epoch)
    .filter(Boolean) as number[];
  const shared = { xs, marks: { now: now.epoch, changes } };
  const pair = (train: "loss" | "accuracy") => [
    { values: scores.map((score) => score[train]) },
    { values: scores.map((score) => score[`test_${train}`]), ink: 0.6, dashed: true },
  ];
  const isLog = isLogScale.value || scores.some(({ loss }) => loss > RUNAWAY);
  const inkOf = (l: number) =>
    now.gradient_sizes.length > 1 ? 1 - (0.78 * l) / (now.gradient_sizes.length - 1) : 1;
  return (
    <>
      <Curve
        name="loss"
        title={t(run.start.reduction === "sum" ? "ui.train.loss.summed" : "ui.train.loss")}
        extra={
          <Toggle
            label={t("ui.train.log")}
            value={isLog}
            onChange={(on) => (isLogScale.value = on)}
          />
        }
        keys={
          <>
            <Pair train={now.loss} test={now.test_loss} format={formatNumber} />
            {now.penalty > 0 && (
              <span>
                {t("ui.penalty")} <b>{formatNumber(now.penalty)}</b>
              </span>
            )}
          </>
        }
      >
        <Chart {...shared} label={t("ui.loss")} lines={pair("loss")} log={isLog} />
      </Curve>
      {now.accuracy !== null && (
        <Curve
          name="accuracy"
          title={t("ui.train.accuracy")}
          keys={<Pair train={now.accuracy} test={now.test_accuracy} format={asPercent} />}
        >
          <Chart
            {...shared}
            label={t("ui.train.accuracy")}
            lines={pair("accuracy")}
            limits={{ y: [0, 1] }}
            format={asPercent}
          />
        </Curve>
      )}
      <Curve
        name="gradients"
        title={t("ui.train.gradients")}
        keys={[...new Set([0, now.gradient_sizes.length - 1])].map((l) => (
          <span key={l}>
            <i style={{ opacity: inkOf(l) }} />
            {t("ui.layer.hidden", { layer: l + 1 })}
          </span>
        ))}
      >
        <Chart
          {...shared}
          log
          label={t("ui.train.gradients")}
          lines={now.gradient_sizes.map((_, l) => ({
            values: scores.map((score) => score.gradient_sizes[l]),
            ink: inkOf(l),
          }))}
        />
      </Curve>
    </>
  );
}

export function Curve(props: {
  name?: string;
  title: string;
  extra?: ComponentChildren;
  keys: ComponentChildren;
  children: ComponentChildren;
}) {
  return (
    <section class="curve" data-pane={props.name}>
      <header>
        <h2>{props.title}</h2>
        {props.extra}
      </header>
      <p class="keys">{props.keys}</p>
      {props.children}
    </section>
  );
}

function Pair({
  train,
  test,
  format,
}: {
  train: number;
  test: number | null;
  format(value: number): string;
}) {
  return (
    <>
      <span>
        <i />
        {t("ui.train.train")} <b>{format(train)}</b>
      </span>
      {test !== null && (
        <span>
          <i class="dashed" />
          {t("ui.train.test")} <b>{format(test)}</b>
        </span>
      )}
    </>
  );
}

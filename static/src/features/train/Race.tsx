import { useState } from "preact/hooks";
import { isEqual } from "../../model/equality";
import { formatNumber } from "../../model/format";
import type { Experiment, RacePlan } from "../../model/types";
import { t } from "../../preferences";
import { choices } from "../../session/catalogue";
import { useSession } from "../../session/context";
import { epochOf } from "../../session/race";
import type { Results } from "../../session/trainingPart";
import { Note, Segmented, Select, Toggle } from "../../ui/controls";
import { Entry, wholeNumber } from "../../ui/Entry";
import { Icon } from "../../ui/Icon";
import { complain } from "../../ui/status";
import { Chart } from "./Chart";
import { asPercent, Curve, isLogScale } from "./Curves";
import { offered, valueName } from "./MethodBar";

const MOST_VALUES = 8;
// The training loss says nothing of which of these is best.
const JUDGED_ON_TEST = ["loss", "l1", "l2"];
const GOOD = 0.95;

const valuesOnOffer = (loss: string[]) =>
  ({
    ...offered(),
    batch_size: offered().batch_size.filter(Boolean),
    loss,
    momentum: [0, 0.5, 0.8, 0.9, 0.99],
    activation: choices.value?.hidden_activations ?? [],
    initialiser: choices.value?.initialisers ?? [],
    width: [1, 2, 3, 4, 8, 16, 32],
    depth: [0, 1, 2, 3, 4, 6, 8],
  }) as Record<RacePlan["vary"], RacePlan["values"]>;

export function Race({ setup, losses }: { setup: Experiment; losses: string[] }) {
  const { race } = useSession().training;
  const { racing, isReconnecting } = race;
  const [{ vary, values, seeds, epochs }, results] = [race.plan.value, race.results.value];
  const onOffer = valuesOnOffer(losses);
  const amend = (...[change]: Parameters<typeof race.amend>) => race.amend(change).catch(complain);
  const choose = (name: RacePlan["vary"]) =>
    amend(() => ({
      vary: name,
      values: onOffer[name].filter(
        (_, i, all) => all.length < 6 || i % 2 === (all.length > 7 ? 1 : 0),
      ),
    }));
  const toggle = (value: RacePlan["values"][number]) =>
    amend((plan) => {
      const isKept = (other: typeof value) => plan.values.includes(other) !== (other === value);
      const kept = [...new Set([...onOffer[plan.vary], ...plan.values])].filter(isKept);
      return kept.length && kept.length <= MOST_VALUES ? { values: kept } : {};
    });

  return (
    <section class="card race">
      <div class="controls">
        <Select
          label={t("ui.race.vary")}
          value={vary}
          options={(Object.keys(onOffer) as RacePlan["vary"][]).map((name) => [
            name,
            t(`setting.${name}`),
          ])}
          onChange={choose}
        />
        <Select
          label={t("ui.race.seeds")}
          value={seeds}
          options={[...new Set([1, 3, 5, 10, 20, 50, seeds])].map((count) => [count, `${count}`])}
          onChange={(seeds) => amend(() => ({ seeds }))}
        />
        <div class="field">
          <span>{t("ui.race.epochs")}</span>
          <Entry
            label={t("ui.race.epochs")}
            text={`${epochs}`}
            submit={async (text) => race.amend(() => ({ epochs: wholeNumber(text, 1) }))}
          />
        </div>
        <button
          type="button"
          class="primary"
          onClick={() => (racing.value ? race.stop() : race.start())}
        >
          {t(racing.value ? "ui.race.stop" : "ui.race.start")}
        </button>
      </div>
      <fieldset class="chips" aria-label={t(`setting.${vary}`)}>
        {[...new Set([...onOffer[vary], ...values])].map((value) => (
          <button
            type="button"
            key={value}
            aria-pressed={values.includes(value)}
            onClick={() => toggle(value)}
          >
            {valueName(vary, value)}
          </button>
        ))}
      </fieldset>
      {isReconnecting.value && <Note icon="alert">{t("ui.train.reconnecting")}</Note>}
      {"layers" in setup.network && <Note icon="alert">{t("ui.race.own_weights")}</Note>}
      {results &&
        !(isEqual(results.experiment, setup) && isEqual(results.plan, race.plan.value)) && (
          <Note icon="alert">{t("ui.race.outdated")}</Note>
        )}
      {results && epochOf(results) < results.plan.epochs && (
        <Note icon={racing.value ? undefined : "alert"}>
          {t(racing.value ? "ui.race.under_way" : "ui.race.stopped", {
            epoch: epochOf(results),
            epochs: results.plan.epochs,
          })}{" "}
          {results.state && !racing.value && (
            <button type="button" class="link" onClick={race.resume}>
              {t("ui.race.resume")}
            </button>
          )}
        </Note>
      )}
      {results ? (
        <Lanes key={results.plan.vary} {...results} />
      ) : (
        <p class="sentence">{t("ui.race.about")}</p>
      )}
    </section>
  );
}

/** One panel for each value, on the same axes. */
function Lanes({ plan: { vary, epochs, seeds }, runners, winners = [] }: Results) {
  // Different losses are on different scales.
  const [wanted, setMeasure] = useState<"loss" | "accuracy">(
    JUDGED_ON_TEST.includes(vary) ? "accuracy" : "loss",
  );
  const hasAccuracy = runners[0].history[0].accuracy !== null;
  const measure = hasAccuracy ? wanted : "loss";
  const losses = runners
    .flatMap(({ history }) => history.flatMap(({ loss }) => Object.values(loss)))
    .filter((loss) => loss !== null);
  const ends = runners.map(({ history }) => history.at(-1)?.accuracy?.median);
  const isJudgedByError = ends.filter((share) => share === ends[winners[0]]).length > 1;
  const firstLoss = Math.max(...runners.map(({ history }) => history[0].loss.high ?? 0));
  // One runaway would flatten every other curve, so the axis ends not far above the start.
  const y: [number, number] =
    measure === "loss"
      ? [
          Math.min(...losses),
          Math.min(Math.max(...losses), (isLogScale.value ? 100 : 2) * firstLoss),
        ]
      : [0, 1];
  return (
    <>
      <div class="controls">
        {hasAccuracy && (
          <Segmented<typeof measure>
            label={t("ui.view")}
            value={measure}
            options={[
              ["loss", t("ui.race.loss")],
              ["accuracy", t("ui.race.accuracy")],
            ]}
            onChange={setMeasure}
          />
        )}
        {measure === "loss" && (
          <Toggle
            label={t("ui.train.log")}
            value={isLogScale.value}
            onChange={(on) => (isLogScale.value = on)}
          />
        )}
        <p class="hint">
          {t("ui.race.legend", { count: seeds })}{" "}
          {winners.length > 0 && t(hasAccuracy ? "ui.race.judged" : "ui.race.judged.regression")}
        </p>
      </div>
      <div class="lanes">
        {runners.map(({ value, history }, place) => {
          const { loss, accuracy, accuracies, diverged, squared_error } =
            history[history.length - 1];
          const keys = (
            <>
              {loss.median !== null && (
                <span>
                  {t("ui.loss")} <b>{formatNumber(loss.median)}</b>
                </span>
              )}
              {accuracy && (
                <span>
                  {t("ui.train.accuracy")} <b>{asPercent(accuracy.median ?? 0)}</b>
                </span>
              )}
              {accuracies && (
                <span>
                  {t("ui.race.good", {
                    count: accuracies.filter((share) => share >= GOOD).length,
                    seeds,
                  })}
                </span>
              )}
              {isJudgedByError && typeof squared_error === "number" && (
                <span>
                  {t("ui.race.squared_error")} <b>{formatNumber(squared_error)}</b>
                </span>
              )}
              {diverged > 0 && <b>{t("ui.race.diverged", { count: diverged })}</b>}
            </>
          );
          const lines = (["median", "low", "high"] as const).map((part, i) => ({
            values: history.map((point) => point[measure]?.[part] ?? null),
            ink: i ? 0 : 1,
          }));
          const title =
            typeof value === "number"
              ? `${t(`setting.${vary}`)} ${valueName(vary, value)}`
              : valueName(vary, value);
          return (
            <Curve
              key={`${value} ${measure}`}
              title={title}
              keys={keys}
              extra={
                winners.includes(place) && (
                  <b class="winner">
                    <Icon name="check" />
                    {t(winners.length > 1 ? "ui.race.tie" : "ui.race.winner")}
                  </b>
                )
              }
            >
              <Chart
                banded
                label={title}
                xs={history.map(({ epoch }) => epoch)}
                lines={lines}
                limits={{ x: epochs, y }}
                log={measure === "loss" && isLogScale.value}
                format={measure === "accuracy" ? asPercent : undefined}
              />
            </Curve>
          );
        })}
      </div>
    </>
  );
}

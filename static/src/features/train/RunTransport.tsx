import { experimentAt, headOf, type Run, stepOf } from "../../model/run";
import type { Trained } from "../../model/types";
import { t } from "../../preferences";
import { useSession } from "../../session/context";
import { PACES } from "../../session/runner";
import { IconButton, Menu, Select } from "../../ui/controls";
import { Entry, wholeNumber } from "../../ui/Entry";
import { Icon } from "../../ui/Icon";
import { useKeys } from "../../ui/keys";
import { complain } from "../../ui/status";
import { MendOffer } from "./Troubles";

export function RunTransport({ run, trained }: { run: Run; trained: Trained }) {
  const { training, stepThrough } = useSession();
  const { move, reset, scrub, dragged, runner } = training;
  const { running, pace, isReconnecting } = runner;
  const toggleRun = () => (running.value ? training.pause() : runner.play());
  const [onward, back] = [1, -1].map((steps) => () => move((now) => now + steps));
  const toEndOfEpoch = () =>
    move((now, { value, answer }) => now + restOfEpoch(value.run, answer.trained));
  const keys = {
    " ": toggleRun,
    ArrowRight: onward,
    PageDown: onward,
    ArrowLeft: back,
    PageUp: back,
  };
  useKeys(training.isBlank.value ? {} : keys);

  const [first, now, last] = [run.start, run.now, headOf(run)].map(stepOf);
  const place = t("ui.train.place", {
    epoch: (trained.state.epoch ?? 0).toLocaleString("en"),
    step: now.toLocaleString("en"),
  });
  return (
    <footer class="transport run" inert={training.isBlank.value}>
      <MendOffer trained={trained} />
      <div class="buttons">
        <IconButton
          icon="again"
          label={t("ui.train.reset")}
          disabled={first === last}
          onClick={reset}
        />
        <button type="button" class="play primary" onClick={toggleRun}>
          <Icon name={running.value ? "pause" : "play"} />
          <span>{t(running.value ? "ui.pause" : "ui.train.run")}</span>
        </button>
        <button type="button" disabled={now === first} data-repeats onClick={back}>
          {t("ui.train.step_back")}
        </button>
        <button type="button" data-repeats onClick={onward}>
          {t("ui.train.step")}
        </button>
        <button type="button" data-repeats onClick={toEndOfEpoch}>
          {t("ui.train.epoch")}
        </button>
      </div>
      <label class="scrubber">
        <span>{isReconnecting.value ? t("ui.train.reconnecting") : place}</span>
        <input
          type="range"
          aria-label={t("ui.train.time")}
          aria-valuetext={place}
          min={first}
          max={last}
          value={dragged.value ?? now}
          disabled={first === last}
          onInput={({ currentTarget }) => scrub(currentTarget.valueAsNumber)}
        />
      </label>
      <div class="pace">
        <Select
          bare
          label={t("ui.speed")}
          value={pace.value}
          options={(Object.keys(PACES) as (keyof typeof PACES)[]).map((name) => [
            name,
            t(`ui.pace.${name}`),
          ])}
          onChange={(name) => (pace.value = name)}
        />
        <RunUntil epoch={trained.state.epoch ?? 0} />
        <button type="button" onClick={() => stepThrough().catch(complain)}>
          {t("ui.train.step_through")}
        </button>
      </div>
    </footer>
  );
}

function restOfEpoch(run: Run, { state, steps_per_epoch }: Trained) {
  const done = Math.floor((state.row ?? 0) / (experimentAt(run).batch_size ?? Infinity));
  return Math.max(1, steps_per_epoch - done);
}

function RunUntil({ epoch }: { epoch: number }) {
  const { goal, running, play } = useSession().training.runner;
  const { until_epoch, until_loss } = goal.value;
  const aim = (wanted: typeof goal.value) => {
    goal.value = { ...goal.value, ...wanted };
    if (Object.values(wanted)[0] && !running.value) play();
  };
  return (
    <Menu label={t("ui.train.until") + (until_epoch || until_loss ? " •" : "")}>
      <div class="field">
        <span>{t("ui.train.until_epoch")}</span>
        <Entry
          label={t("ui.train.until_epoch")}
          text={`${until_epoch ?? ""}`}
          submit={async (text) =>
            aim({ until_epoch: text.trim() ? wholeNumber(text, epoch + 1) : null })
          }
        />
      </div>
      <Select
        label={t("ui.train.until_loss")}
        value={until_loss ?? null}
        options={[null, 0.3, 0.1, 0.03, 0.01, 0.003, 0.001, 0.0001].map((loss) => [
          loss,
          `${loss ?? "–"}`,
        ])}
        onChange={(loss) => aim({ until_loss: loss })}
      />
    </Menu>
  );
}

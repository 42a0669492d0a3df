import { headOf, type Run, stepOf } from "../../model/run";
import type { Trained } from "../../model/types";
import { t } from "../../state/preferences";
import { complain } from "../../state/status";
import { isReconnecting } from "../../state/training/patience";
import {
  dragged,
  goal,
  PACES,
  pace,
  pause,
  play,
  running,
  scrub,
  shown,
  stepBy,
} from "../../state/training/run";
import { previous, reset, restore, setup, stepThrough } from "../../state/training/setup";
import { IconButton, Menu, Select } from "../common/controls";
import { Entry, wholeNumber } from "../common/Entry";
import { Icon } from "../common/Icon";

export const toggleRun = () => (running.value ? pause() : play());

export function RunTransport({ run, trained }: { run: Run; trained: Trained }) {
  const [first, now, last] = [run.start, run.now, headOf(run)].map(stepOf);
  const place = t("ui.train.place", {
    epoch: (trained.state.epoch ?? 0).toLocaleString("en"),
    step: now.toLocaleString("en"),
  });
  return (
    <footer class="transport run">
      <div class="buttons">
        <IconButton
          icon="again"
          label={t("ui.train.reset")}
          disabled={first === last}
          onClick={reset}
        />
        <IconButton
          icon="undo"
          label={t("ui.train.restore")}
          disabled={!previous.value}
          onClick={restore}
        />
        <button type="button" class="play primary" onClick={toggleRun}>
          <Icon name={running.value ? "pause" : "play"} />
          <span>{t(running.value ? "ui.pause" : "ui.train.run")}</span>
        </button>
        <button type="button" disabled={now === first} onClick={() => stepBy(() => -1)}>
          {t("ui.train.step_back")}
        </button>
        <button type="button" onClick={() => stepBy(() => 1)}>
          {t("ui.train.step")}
        </button>
        <button type="button" onClick={() => stepBy(restOfEpoch)}>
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

function restOfEpoch() {
  const { state, steps_per_epoch } = shown.value as Trained;
  return Math.max(
    1,
    steps_per_epoch - Math.floor((state.row ?? 0) / (setup.value?.batch_size ?? Infinity)),
  );
}

function RunUntil({ epoch }: { epoch: number }) {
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

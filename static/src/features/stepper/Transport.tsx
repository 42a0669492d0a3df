import type { ComponentChildren } from "preact";
import { groupBy } from "../../model/grouping";
import type { Position } from "../../model/moment";
import { speed, t } from "../../preferences";
import { usePlayer } from "../../session/context";
import { Select } from "../../ui/controls";
import { Icon } from "../../ui/Icon";

const SPEEDS = [0.5, 1, 2, 4, 8].map((factor) => [factor, `${factor}×`] as const);

/** `atEnd` takes the place of Next on the last step. */
export function Transport({
  moment,
  atEnd,
  children,
}: {
  moment: Position;
  atEnd?: { label: string; act(): void };
  children?: ComponentChildren;
}) {
  const { isAtEnd, playing, back, next, togglePlay } = usePlayer();
  const goesOn = isAtEnd.value && atEnd;
  return (
    <footer class="transport">
      <div class="buttons">
        <button type="button" data-repeats onClick={back} disabled={moment.index === 0}>
          <Icon name="back" />
          <span>{t("ui.back")}</span>
        </button>
        <button type="button" class={goesOn ? "play" : "play primary"} onClick={togglePlay}>
          <Icon name={playing.value ? "pause" : "play"} />
          <span>{t(playing.value ? "ui.pause" : isAtEnd.value ? "ui.replay" : "ui.play")}</span>
        </button>
        <button
          type="button"
          class={goesOn ? "onward primary" : "onward"}
          data-repeats={goesOn ? undefined : true}
          onClick={goesOn ? goesOn.act : next}
          disabled={isAtEnd.value && !atEnd}
        >
          {goesOn ? goesOn.label : t(moment.answerHidden ? "ui.reveal" : "ui.next")}
          {!goesOn && <Icon name="next" />}
        </button>
      </div>
      <Timeline moment={moment} />
      <div class="pace">
        {children}
        <Select
          bare
          label={t("ui.speed")}
          value={speed.value}
          options={SPEEDS}
          onChange={(factor) => (speed.value = factor)}
        />
      </div>
      <p class="unseen" aria-live="polite">
        {[
          moment.step.title,
          ...(moment.answerHidden ? [] : [moment.step.sentence, moment.step.check?.message]),
        ].join("\n")}
      </p>
    </footer>
  );
}

function Timeline({ moment: { trace, index, step } }: { moment: Position }) {
  const { seek } = usePlayer();
  const phases = groupBy(trace.timeline.entries(), ([, other]) => other.phase);

  function scrub({ buttons, currentTarget, clientX, pointerId }: PointerEvent) {
    if (buttons !== 1) return;
    const track = currentTarget as Element;
    track.setPointerCapture(pointerId);
    const starts = [...track.querySelectorAll("i")].map(
      (tick) => tick.getBoundingClientRect().left,
    );
    seek(starts.findLastIndex((left) => left <= clientX));
  }

  return (
    <div
      class={`timeline ${trace.timeline.length > 45 ? "dense" : ""}`}
      role="slider"
      tabIndex={0}
      aria-label={t("ui.timeline")}
      aria-valuemin={1}
      aria-valuemax={trace.timeline.length}
      aria-valuenow={index + 1}
      aria-valuetext={step.title}
      onPointerDown={scrub}
      onPointerMove={scrub}
    >
      {[...phases].map(([phase, steps]) => (
        <div
          key={phase}
          class={phase === step.phase ? "current" : ""}
          style={{ flexGrow: steps.length }}
        >
          <div>
            {steps.map(([at, { id, title }]) => (
              <i
                key={id}
                title={title}
                class={at === index ? "current" : at < index ? "done" : ""}
              />
            ))}
          </div>
          <span>{t(`phase.${phase}`)}</span>
        </div>
      ))}
    </div>
  );
}

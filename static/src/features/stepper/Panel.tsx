/** The card beside the picture: the step, or whatever has been opened over it. */
import type { ComponentChildren } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Position } from "../../model/moment";
import { t } from "../../preferences";
import { usePlayer } from "../../session/context";
import { IconButton } from "../../ui/controls";
import { useSqueezeToFit } from "../../ui/fitting";
import { useIsInHall } from "../../ui/hall";
import { type Asked, Failure } from "../../ui/useAnswer";
import { bringIntoView } from "./inView";

/** Nobody scrolls in a hall, so all else gives way to the step's own working. */
export const HALL_SQUEEZES = ["tight", "plain", "bare", "small", "short", "smaller", "smallest"];

interface Props {
  moment: Position;
  explanation: Asked<{ quantity: string }>;
  /** Something else that is open. */
  opened?: number | null;
  /** By something that stays from step to step, and keeps its own place. */
  isTaken?: boolean;
  children: ComponentChildren;
}

export function Panel({ moment, explanation, opened = null, isTaken, children }: Props) {
  const { closePanel } = usePlayer();
  const explained = explanation.answer;
  const isOverlaid = explained !== null || explanation.failure !== null || opened !== null;
  const panel = useSqueezeToFit(useIsInHall() && !isOverlaid ? HALL_SQUEEZES : ["tight"]);
  useLayoutEffect(() => {
    if (isTaken) return;
    panel.current?.scrollTo(0, 0);
    const isTyping = document.activeElement?.matches(".code textarea");
    if (panel.current && (isOverlaid || moment.index) && !isTyping)
      bringIntoView(panel.current, isOverlaid);
    // A term that was activated by keyboard is gone now, and focus would fall to the page's start.
    if (isOverlaid && document.activeElement === document.body && document.hasFocus())
      panel.current?.focus({ preventScroll: true });
  }, [moment.step.id, moment.answerHidden, explained?.quantity, opened]);

  return (
    <aside
      class={`card panel ${isOverlaid ? "overlaid" : ""}`}
      ref={panel}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
      tabIndex={0}
      aria-label={t("ui.panel")}
      aria-busy={explanation.isStale && explained !== null && !explanation.failure}
    >
      {explanation.failure ? (
        <div class="panel-bar">
          <Failure of={explanation} />
          <IconButton icon="close" label={t("ui.close")} onClick={closePanel} />
        </div>
      ) : (
        children
      )}
    </aside>
  );
}

/** An explanation's title, between the way back along its trail and the way out. */
export function TrailBar({ title }: { title: string }) {
  const { trail, inspect, closePanel } = usePlayer();
  return (
    <div class="panel-bar">
      {trail.value.length > 1 && (
        <IconButton
          icon="back"
          label={t("ui.previous_number")}
          onClick={() => inspect(trail.value.slice(0, -1))}
        />
      )}
      <h2>{title}</h2>
      <IconButton icon="close" label={t("ui.close")} onClick={closePanel} />
    </div>
  );
}

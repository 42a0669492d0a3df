import { useLayoutEffect } from "preact/hooks";
import type { Moment } from "../../model/moment";
import type { Explanation } from "../../model/types";
import { t } from "../../preferences";
import { presets } from "../../session/catalogue";
import { usePlayer } from "../../session/context";
import type { Work } from "../../session/stepper";
import { IconButton, Note } from "../../ui/controls";
import { useSqueezeToFit } from "../../ui/fitting";
import { useIsInHall } from "../../ui/hall";
import { layerTitle } from "../../ui/names";
import type { Asked } from "../../ui/useAnswer";
import { Failure } from "../../ui/useAnswer";
import { Inspector } from "./Inspector";
import { bringIntoView } from "./inView";
import { LayerEditor } from "./LayerEditor";
import { StepPanel } from "./StepPanel";

/** Nobody scrolls in a hall, so all else gives way to the step's own working. */
export const HALL_SQUEEZES = ["tight", "plain", "bare", "small", "short", "smaller", "smallest"];

export function SidePanel({
  moment,
  work,
  explanation,
}: {
  moment: Moment;
  work: Work;
  explanation: Asked<Explanation>;
}) {
  const { openLayer, closePanel } = usePlayer();
  const [explained, layer] = [explanation.answer, openLayer.value];
  const isOverlaid = explained !== null || explanation.failure !== null || layer !== null;
  const panel = useSqueezeToFit(useIsInHall() && !isOverlaid ? HALL_SQUEEZES : ["tight"]);
  useLayoutEffect(() => {
    panel.current?.scrollTo(0, 0);
    if (panel.current && (isOverlaid || moment.index)) bringIntoView(panel.current, isOverlaid);
    // A term that was activated by keyboard is gone now, and focus would fall to the page's start.
    if (isOverlaid && document.activeElement === document.body)
      panel.current?.focus({ preventScroll: true });
  }, [moment.step.id, moment.answerHidden, explained?.quantity, layer]);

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
      ) : explained ? (
        <Inspector explained={explained} moment={moment} />
      ) : layer !== null ? (
        <div class="editor">
          <div class="panel-bar">
            <h2>{layerTitle(layer, moment.depth)}</h2>
            <IconButton icon="close" label={t("ui.close")} onClick={closePanel} />
          </div>
          <LayerEditor moment={moment} l={layer} />
        </div>
      ) : (
        <StepPanel moment={moment}>{moment.index === 0 && <About work={work} />}</StepPanel>
      )}
    </aside>
  );
}

function About({ work }: { work: Work }) {
  const preset = presets.value.find(({ id }) => id === work.preset);
  const updates = work.experiment.state?.step;
  if (updates) return <Note>{t("ui.updates_so_far", { count: updates })}</Note>;
  if (!preset || work.isEdited) return null;
  return (
    <Note>
      <b>{preset.title}.</b> {preset.description}{" "}
      {preset.source && <cite>{t("ui.source", { source: preset.source })}</cite>}
    </Note>
  );
}

import { useLayoutEffect, useRef } from "preact/hooks";
import type { Moment } from "../../model/moment";
import { closePanel, openLayer } from "../../state/pointer";
import { t } from "../../state/preferences";
import { explanation } from "../../state/questions";
import { presets } from "../../state/startup";
import type { Work } from "../../state/workspace";
import { IconButton, Note } from "../common/controls";
import { layerTitle } from "../common/names";
import { Inspector } from "./Inspector";
import { LayerEditor } from "./LayerEditor";
import { StepPanel } from "./StepPanel";

export function SidePanel({ moment, work }: { moment: Moment; work: Work }) {
  const panel = useRef<HTMLElement>(null);
  const [explained, layer] = [explanation.value, openLayer.value];
  const isOverlaid = explained !== null || layer !== null;
  useLayoutEffect(() => {
    panel.current?.scrollTo(0, 0);
    // On a phone the panel rises over the page, so the diagram moves up into what is left.
    if (isOverlaid) document.querySelector(".diagram")?.scrollIntoView({ block: "start" });
    // A term that was activated by keyboard is gone now, and focus would fall to the page's start.
    if (isOverlaid && document.activeElement === document.body)
      panel.current?.focus({ preventScroll: true });
  }, [moment.step.id, explained?.quantity, layer]);

  return (
    <aside
      class={`card panel ${isOverlaid ? "overlaid" : ""}`}
      ref={panel}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
      tabIndex={0}
      aria-label={t("ui.panel")}
    >
      {explained ? (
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

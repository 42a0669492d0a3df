import type { Moment } from "../../model/moment";
import type { Explanation } from "../../model/types";
import { t } from "../../preferences";
import { presets } from "../../session/catalogue";
import { usePlayer, useSession } from "../../session/context";
import type { Work } from "../../session/stepper";
import { Note } from "../../ui/controls";
import { layerTitle } from "../../ui/names";
import type { Asked } from "../../ui/useAnswer";
import { makingIn } from "../practice/making";
import { Prediction } from "../practice/Prediction";
import { ProblemMaker } from "../practice/ProblemMaker";
import { Inspector } from "./Inspector";
import { LayerEditor } from "./LayerEditor";
import { Panel, TrailBar } from "./Panel";
import { StepPanel } from "./StepPanel";

export function SidePanel({
  moment,
  work,
  explanation,
}: {
  moment: Moment;
  work: Work;
  explanation: Asked<Explanation>;
}) {
  const [explained, layer] = [explanation.answer, usePlayer().openLayer.value];
  const [making, { notation, samples_as }] = [makingIn(useSession()), work.lens];
  const prediction = (
    <Prediction moment={moment} pass={{ experiment: work.experiment, notation, samples_as }} />
  );
  return (
    <Panel moment={moment} explanation={explanation} opened={layer} isTaken={making !== null}>
      {making && layer === null ? (
        <ProblemMaker making={making} lines={moment.step.numbers} />
      ) : explained ? (
        <Inspector explained={explained} moment={moment} />
      ) : layer !== null ? (
        <div class="editor">
          <TrailBar title={layerTitle(layer, moment.depth)} />
          <LayerEditor moment={moment} l={layer} />
        </div>
      ) : (
        <StepPanel moment={moment} prediction={prediction}>
          {moment.index === 0 && <About work={work} />}
        </StepPanel>
      )}
    </Panel>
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

import { useEffect, useMemo } from "preact/hooks";
import { recipeOf } from "../../model/run";
import type { Description, Experiment } from "../../model/types";
import { t } from "../../preferences";
import { useSession } from "../../session/context";
import { Segmented } from "../../ui/controls";
import { Confusion } from "./Confusion";
import { Curves } from "./Curves";
import { DataControls } from "./DataControls";
import { Digits, Examples } from "./Digits";
import { LossControls } from "./LossControls";
import { MethodBar } from "./MethodBar";
import { NetworkMap, Readout } from "./NetworkMap";
import { Race } from "./Race";
import { RunTransport } from "./RunTransport";
import { ShapeControls } from "./ShapeControls";
import { Surface } from "./Surface";
import { TableOutput } from "./TableOutput";
import { Diagnoses } from "./Troubles";

export function Train() {
  const { training } = useSession();
  const { race } = training;
  useEffect(() => training.halt, []);
  const [setup, description, isRace] = [
    training.setup.value,
    training.description.value,
    race.isShown.value,
  ];
  if (!setup || !description) return null;

  function switchTo(isRace: boolean) {
    training.halt();
    race.show(isRace);
  }
  return (
    <>
      <MethodBar setup={setup}>
        <Segmented
          label={t("ui.view")}
          value={isRace}
          options={[
            [false, t("ui.train.one_run")],
            [true, t("ui.race")],
          ]}
          onChange={switchTo}
        />
      </MethodBar>
      <main class={`train ${isRace ? "racing" : ""}`}>
        <aside class="card set-up" aria-label={t("ui.settings")}>
          <DataControls data={setup.data} description={description} />
          <ShapeControls setup={setup} />
          <LossControls setup={setup} description={description} />
        </aside>
        {isRace && !training.isBlank.value ? (
          <Race setup={setup} losses={description.losses} />
        ) : (
          <Pictures setup={setup} description={description} />
        )}
      </main>
      {!isRace && <Foot />}
    </>
  );
}

/** Only this and the foot are drawn again for each slice. */
function Pictures({ setup, description }: { setup: Experiment; description: Description }) {
  const { training } = useSession();
  const examples = useMemo(() => <Examples description={description} />, [description]);
  const [run, trained, isBlank] = [
    training.run.value,
    training.trained.value,
    training.isBlank.value,
  ];
  if (!trained || !run) return null;
  const confusion = trained.pictures?.confusion;
  return (
    <>
      <section class="card network" aria-label={t("ui.stage")}>
        {isBlank ? (
          <p class="invitation">{t("ui.train.nothing_drawn")}</p>
        ) : (
          <>
            <NetworkMap trained={trained} sizes={recipeOf(setup).sizes} description={description} />
            <Readout trained={trained} />
            <Diagnoses trained={trained} />
          </>
        )}
      </section>
      <section class="card output" aria-label={t("ui.train.output")}>
        {description.image_side && (
          <Digits key={description.image_side} trained={trained} description={description} />
        )}
        {description.encoding ? (
          <TableOutput {...{ trained, description, setup }} encoding={description.encoding} />
        ) : description.low.length ? (
          <Surface trained={trained} description={description} data={setup.data} />
        ) : (
          examples
        )}
      </section>
      <div class="card curves">
        {isBlank ? (
          <p class="invitation">{t("ui.train.no_curves")}</p>
        ) : (
          <Curves run={run} now={trained.now} />
        )}
        {!isBlank && confusion && <Confusion counts={confusion} description={description} />}
      </div>
    </>
  );
}

function Foot() {
  const { run, trained } = useSession().training;
  return run.value && trained.value ? (
    <RunTransport run={run.value} trained={trained.value} />
  ) : null;
}

import { useEffect, useMemo } from "preact/hooks";
import { recipeOf } from "../../model/run";
import type { Description, Experiment } from "../../model/types";
import { language, t } from "../../state/preferences";
import { complain, waitFor } from "../../state/status";
import { isRace, racing } from "../../state/training/race";
import { halt, pause, run, shown, stepBy } from "../../state/training/run";
import { description, enter, setup } from "../../state/training/setup";
import { Segmented } from "../common/controls";
import { useKeys } from "../stepper/keys";
import { Confusion } from "./Confusion";
import { Curves } from "./Curves";
import { DataControls } from "./DataControls";
import { Digits, Examples } from "./Digits";
import { MethodBar } from "./MethodBar";
import { NetworkMap, Readout } from "./NetworkMap";
import { Race } from "./Race";
import { RunTransport, toggleRun } from "./RunTransport";
import { ShapeControls } from "./ShapeControls";
import { Surface } from "./Surface";
import { Troubles } from "./Troubles";

const [onward, back] = [() => stepBy(() => 1), () => stepBy(() => -1)];
const KEYS = {
  " ": toggleRun,
  ArrowRight: onward,
  PageDown: onward,
  ArrowLeft: back,
  PageUp: back,
};

export function Train() {
  useEffect(() => {
    waitFor(enter()).catch(complain);
  }, [language.value]);
  useEffect(
    () => () => {
      halt();
      racing.value = false;
    },
    [],
  );

  if (!setup.value || !description.value) return <main class="blank">{t("ui.working")}</main>;
  const shared = { setup: setup.value, description: description.value };
  const switchTo = (race: boolean) => {
    [isRace.value, racing.value] = [race, false];
    pause();
  };
  return (
    <>
      <MethodBar setup={setup.value}>
        <Segmented
          label={t("ui.view")}
          value={isRace.value}
          options={[
            [false, t("ui.train.one_run")],
            [true, t("ui.race")],
          ]}
          onChange={switchTo}
        />
      </MethodBar>
      <main class={`train ${isRace.value ? "racing" : ""}`}>
        <aside class="card set-up" aria-label={t("ui.settings")}>
          <DataControls data={setup.value.data} description={description.value} />
          <ShapeControls setup={setup.value} />
        </aside>
        {isRace.value ? <Race setup={setup.value} /> : <Pictures {...shared} />}
      </main>
      {!isRace.value && <Transport />}
    </>
  );
}

/** Only this and the transport are drawn again for each slice. */
function Pictures({ setup, description }: { setup: Experiment; description: Description }) {
  const examples = useMemo(() => <Examples description={description} />, [description]);
  const trained = shown.value;
  if (!trained || !run.value) return null;
  const confusion = trained.pictures?.confusion;
  return (
    <>
      <section class="card network" aria-label={t("ui.stage")}>
        <NetworkMap trained={trained} sizes={recipeOf(setup).sizes} description={description} />
        <Readout trained={trained} />
        <Troubles run={run.value} trained={trained} setup={setup} />
      </section>
      <section class="card output" aria-label={t("ui.train.output")}>
        {description.image_side && <Digits trained={trained} description={description} />}
        {description.low.length ? (
          <Surface trained={trained} description={description} data={setup.data} />
        ) : (
          examples
        )}
      </section>
      <div class="card curves">
        <Curves run={run.value} now={trained.now} />
        {confusion && <Confusion counts={confusion} description={description} />}
      </div>
    </>
  );
}

function Transport() {
  useKeys(KEYS);
  return run.value && shown.value && <RunTransport run={run.value} trained={shown.value} />;
}

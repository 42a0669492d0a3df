import type { ReadonlySignal, Signal } from "@preact/signals";
import type { GraphMoment } from "../../model/graph/moment";
import { t } from "../../preferences";
import { usePlayer } from "../../session/context";
import { usePlayerKeys } from "../stepper/playerKeys";
import { Transport } from "../stepper/Transport";
import { Code } from "./Code";
import { GraphStage } from "./GraphStage";
import { GraphStepPanel } from "./GraphStepPanel";

interface Props {
  program: string;
  /** Those whose pictures the file holds. */
  groups: number[];
  inside: Signal<number>;
  moment: ReadonlySignal<GraphMoment | null>;
}

/** The Graph page without a server: it plays pictures that were made beforehand. */
export function OfflineGraph({ program, groups, inside, moment: { value: moment } }: Props) {
  const { seek } = usePlayer();
  usePlayerKeys();
  if (!moment) return null;
  const enter = (group: number) => () => {
    inside.value = group;
    seek(0);
  };
  return (
    <>
      <main class="stepper graph">
        <Code text={program} moment={moment} />
        <GraphStage
          moment={moment}
          lit={moment.answerHidden ? [] : (moment.step.lit ?? [])}
          opener={(group) => (groups.includes(group) ? enter(group) : undefined)}
        />
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
        <aside class="card panel" tabIndex={0} aria-label={t("ui.panel")}>
          <GraphStepPanel moment={moment} />
        </aside>
      </main>
      <Transport moment={moment} />
    </>
  );
}

import type { ReadonlySignal, Signal } from "@preact/signals";
import type { Moment } from "../../model/moment";
import type { Trace } from "../../model/types";
import { t } from "../../preferences";
import { usePlayer } from "../../session/context";
import { Switch } from "../../ui/controls";
import { Diagram } from "../diagram/Diagram";
import { BlockView } from "./BlockView";
import { Legend, LossBadge } from "./Legend";
import { MatrixView } from "./MatrixView";
import { usePlayerKeys } from "./playerKeys";
import { StepPanel } from "./StepPanel";
import { Transport } from "./Transport";

const VIEWS = { diagram: Diagram, matrices: MatrixView, blocks: BlockView };

/** The stepper without a server: it plays traces that were made beforehand. */
export function OfflinePlayer({
  traces,
  trace,
  moment,
}: {
  traces: Record<"unit" | "layer", Trace>;
  trace: Signal<Trace>;
  moment: ReadonlySignal<Moment | null>;
}) {
  const { view } = usePlayer();
  usePlayerKeys();
  if (!moment.value) return null;
  const View = VIEWS[view.value as keyof typeof VIEWS];
  return (
    <>
      <main class="stepper">
        <section class="card stage" aria-label={t("ui.stage")}>
          <div class="stage-bar">
            <Switch
              label={t("ui.view")}
              value={view.value}
              options={(Object.keys(VIEWS) as (keyof typeof VIEWS)[]).map((name) => [
                name,
                t(`ui.view.${name}`),
              ])}
              onChange={(name) => (view.value = name)}
            />
            <LossBadge moment={moment.value} />
          </div>
          <View moment={moment.value} />
          <div class="stage-bar foot">
            <Legend moment={moment.value} />
          </div>
        </section>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
        <aside class="card panel" tabIndex={0} aria-label={t("ui.panel")}>
          <StepPanel moment={moment.value} />
        </aside>
      </main>
      <Transport moment={moment.value}>
        <Switch
          label={t("ui.by")}
          value={trace.value}
          options={(["unit", "layer"] as const).map((by) => [traces[by], t(`ui.by.${by}`)])}
          onChange={(chosen) => (trace.value = chosen)}
        />
      </Transport>
    </>
  );
}

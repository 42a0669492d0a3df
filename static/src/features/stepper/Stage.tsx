import { useState } from "preact/hooks";
import { isOffline } from "../../hosting/hosting";
import { range } from "../../model/maths";
import type { Moment } from "../../model/moment";
import { edgesOnPaths } from "../../model/scene";
import type { Rule, Schemas } from "../../model/types";
import { t } from "../../preferences";
import { usePlayer, useSession } from "../../session/context";
import { Select, Switch, Zoom } from "../../ui/controls";
import { layerTitle } from "../../ui/names";
import { Diagram } from "../diagram/Diagram";
import { BlockView } from "./BlockView";
import { LayerEditor } from "./LayerEditor";
import { Legend, LossBadge } from "./Legend";
import { MatrixView } from "./MatrixView";
import { SamplePicker, useRuleChoice } from "./Toolbar";
import { InPlaceEntry } from "./ValueEntry";

const VIEWS = ["diagram", "matrices", "blocks", "values"] as const;
const ZOOMS = [1, 1.5, 2.2, 3.2];

export function Stage({ moment, chain }: { moment: Moment; chain?: Schemas["Chain"] | null }) {
  const [{ view }, { look }] = [usePlayer(), useSession().stepper];
  const [zoom, setZoom] = useState(0);
  const moveWindow = (l: number, first: number) =>
    look(({ first_units }) => ({ first_units: first_units.with(l, first) }));
  return (
    <section class="card stage" aria-label={t("ui.stage")}>
      <div class="stage-bar">
        <Switch
          label={t("ui.view")}
          value={view.value}
          options={VIEWS.slice(0, isOffline ? -1 : undefined).map((name) => [
            name,
            t(`ui.view.${name}`),
          ])}
          onChange={(name) => (view.value = name)}
        />
        <div class="phone-only rule-menu">
          <Select bare {...useRuleChoice(moment.trace.rule as Rule)} />
        </div>
        <SamplePicker trace={moment.trace} />
        <LossBadge moment={moment} />
      </div>
      {view.value === "diagram" && (
        <>
          <Diagram
            moment={moment}
            zoom={ZOOMS[zoom]}
            onPaths={chain && edgesOnPaths(chain.quantity, chain.paths)}
            onWindow={moveWindow}
          >
            <InPlaceEntry moment={moment} />
          </Diagram>
          <div class="stage-bar foot">
            <Legend moment={moment} />
            <span class="hint">{t(isOffline ? "ui.click_hint.offline" : "ui.click_hint")}</span>
            <Zoom level={zoom} levels={ZOOMS.length} onChange={setZoom} />
          </div>
        </>
      )}
      {view.value === "matrices" && <MatrixView moment={moment} />}
      {view.value === "blocks" && <BlockView moment={moment} />}
      {view.value === "values" && (
        <div class="values-view">
          {range(moment.depth + 1).map((l) => (
            <section key={l} class="editor" aria-label={layerTitle(l, moment.depth)}>
              <h2>{layerTitle(l, moment.depth)}</h2>
              <LayerEditor moment={moment} l={l} />
            </section>
          ))}
        </div>
      )}
    </section>
  );
}

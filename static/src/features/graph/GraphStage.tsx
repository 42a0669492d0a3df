import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { GraphMoment } from "../../model/graph/moment";
import { t } from "../../preferences";
import { usePlayer } from "../../session/context";
import { Switch, Zoom } from "../../ui/controls";
import { Icon } from "../../ui/Icon";
import { GraphDiagram } from "./GraphDiagram";
import { Sizes } from "./Sizes";

const ZOOMS = [0, 1, 1.4, 2];

interface Props {
  moment: GraphMoment;
  lit: string[];
  opener(group: number): () => void;
  descent?: ComponentChildren;
  /** For the bar at its top. */
  children?: ComponentChildren;
}

export function GraphStage({ moment, lit, opener, descent, children }: Props) {
  const [{ view }, { trail, sizes, nodes }] = [usePlayer(), moment.trace];
  const [zoom, setZoom] = useState(1);
  const views = (["diagram", "sizes", "descent"] as const).slice(0, descent ? 3 : 2);
  const hasGroups = nodes.some(({ group }) => group !== null);
  return (
    <section class={`card stage of-${view.value}`} aria-label={t("ui.graph.picture")}>
      <div class="stage-bar">
        <Switch
          label={t("ui.view")}
          value={view.value}
          options={views.map((name) => [name, t(`ui.graph.view.${name}`)])}
          onChange={(name) => (view.value = name)}
        />
        {children}
      </div>
      {view.value === "descent" ? (
        descent
      ) : (
        <>
          {trail.length > 0 && (
            <nav class="crumbs" aria-label={t("ui.graph.inside")}>
              {[{ group: 0, title: t("ui.graph.whole") }, ...trail.slice(0, -1)].map(
                ({ group, title }) => (
                  <span key={group}>
                    <button type="button" class="link" onClick={opener(group)}>
                      {title}
                    </button>
                    <Icon name="next" />
                  </span>
                ),
              )}
              <b>{trail.at(-1)?.title}</b>
            </nav>
          )}
          <GraphDiagram moment={moment} zoom={ZOOMS[zoom]} lit={lit} opener={opener} />
          {view.value === "sizes" && <Sizes chains={sizes} />}
          <div class="stage-bar foot">
            <div class="legend">
              <span>{t("ui.graph.legend")}</span>
              {(["up", "down"] as const).map((tone) => (
                <span key={tone}>
                  <i class={tone} />
                  {t(`ui.legend.sign.${tone}`)}
                </span>
              ))}
            </div>
            <span class="hint">
              {t(hasGroups ? "ui.graph.hint.open" : "ui.graph.hint.ribbons")}
            </span>
            <Zoom level={zoom} levels={ZOOMS.length} onChange={setZoom} />
          </div>
        </>
      )}
    </section>
  );
}

/** A run of descent: its curve, its contours where there are two leaves, and any of its updates. */
import { api } from "../../api/client";
import { formatNumber } from "../../model/format";
import type { Picture } from "../../model/graph/moment";
import { t } from "../../preferences";
import { useSession } from "../../session/context";
import { updatesOf } from "../../session/descent";
import type { GraphWork } from "../../session/graphPart";
import { Icon } from "../../ui/Icon";
import { complain } from "../../ui/status";
import { Failure, useAnswer } from "../../ui/useAnswer";
import { Chart } from "../train/Chart";
import { Curve } from "../train/Curves";
import { Contours } from "./Contours";

const WIDE_RANGE = 1000; // of a curve that is drawn on a logarithmic axis

export function Descent({
  work: { graph, furthest },
  picture,
}: {
  work: GraphWork;
  picture: Picture;
}) {
  const { descent, player, drawing } = useSession().graph;
  const [now, curve] = [updatesOf(graph.state), (furthest ?? graph.state)?.curve ?? []];
  const end = Math.max(now, updatesOf(furthest));
  const asked = {
    ...graph,
    state: null,
    steps: graph.steps * Math.ceil((end || 1) / (graph.steps || 1)),
  };
  const landscape = useAnswer(picture.has_landscape ? () => api.landscape(asked) : null, [
    JSON.stringify(asked),
  ]);
  if (!picture.can_descend)
    return (
      <p class="hint descent">{drawing.value?.fault?.message ?? t("refusal.nothing_to_descend")}</p>
    );

  const [outputs, name] = [curve.map(({ output }) => output), drawing.value?.output ?? ""];
  const [least, most] = [Math.min(...outputs), Math.max(...outputs)];
  const latest = graph.state?.curve?.at(-1)?.output ?? outputs[0];
  const isRunning = descent.running.value;
  return (
    <div class="descent">
      <div class="controls">
        <button type="button" class="primary" onClick={isRunning ? descent.stop : descent.run}>
          <Icon name={isRunning ? "pause" : "play"} />
          {isRunning ? t("ui.pause") : t("ui.graph.run", { count: graph.steps })}
        </button>
        <button
          type="button"
          data-repeats
          disabled={isRunning}
          onClick={() => descent.step().catch(complain)}
        >
          {t("ui.train.step")}
        </button>
        <input
          type="range"
          aria-label={t("ui.train.time")}
          max={end}
          value={descent.dragged.value ?? now}
          disabled={!end}
          onInput={({ currentTarget }) => descent.scrub(currentTarget.valueAsNumber)}
        />
        <button
          type="button"
          onClick={() => {
            descent.stop();
            player.goTo({ view: "diagram" });
          }}
        >
          {t("ui.train.step_through")}
        </button>
      </div>
      <Failure of={landscape} />
      {landscape.answer && <Contours landscape={landscape.answer} update={now} />}
      {curve.length ? (
        <Curve
          title={t("ui.graph.curve", { name })}
          keys={
            <span>
              {t(`optimizer.${graph.optimizer}`)}: {name} ={" "}
              <b>{formatNumber(latest, picture.digits)}</b>
            </span>
          }
        >
          <Chart
            label={t("ui.graph.curve", { name })}
            xs={curve.map(({ step }) => step)}
            lines={[{ values: outputs }]}
            log={least > 0 && most > WIDE_RANGE * least}
            marks={{ now, changes: [] }}
          />
        </Curve>
      ) : (
        <p class="hint curve">{t("ui.graph.no_curve", { name })}</p>
      )}
    </div>
  );
}

import { formatNumber } from "../../model/format";
import type { Moment } from "../../model/moment";
import { makes, sendsBack } from "../../model/moment";
import { backwardOf } from "../../model/quantity";
import { t } from "../../preferences";

export function Legend({ moment: { step, trace, depth } }: { moment: Moment }) {
  const { gathered, flow } = backwardOf(trace);
  const meaning = makes(step, gathered) || makes(step, flow) ? gathered : "sign";
  const hasRibbons = sendsBack(step) || (makes(step, "dz") && step.layer < depth);
  return (
    <div class="legend">
      {(["up", "down"] as const).map((tone) => (
        <span key={tone}>
          <i class={tone} />
          {t(`ui.legend.${meaning}.${tone}`)}
        </span>
      ))}
      <span class="wide-only">{t(hasRibbons ? `ui.legend.${flow}` : "ui.legend.wires")}</span>
    </div>
  );
}

export function LossBadge({ moment: { trace, step, answerHidden } }: { moment: Moment }) {
  if (step.phase === "forward") return null;
  const isAfter = makes(step, "loss_after");
  const number = (what: "loss" | "loss_after" | "penalty" | "penalty_after") => (
    <button type="button" class="number" data-q={what}>
      {answerHidden && makes(step, what)
        ? "?"
        : formatNumber(trace[what] ?? NaN, isAfter ? trace.update_digits : trace.digits)}
    </button>
  );
  const part = (what: "loss" | "penalty") => (
    <span>
      {t(`ui.${what}`)}
      {number(what)}
      {isAfter && <>→{number(`${what}_after`)}</>}
    </span>
  );
  return (
    <div class={`loss ${isAfter || makes(step, "loss") ? "fresh" : ""}`}>
      {part("loss")}
      {trace.layers[1].penalised && part("penalty")}
    </div>
  );
}

import { formatNumber } from "../../model/format";
import type { Moment } from "../../model/moment";
import { makes } from "../../model/moment";
import { t } from "../../preferences";

export function Legend({ moment: { step } }: { moment: Moment }) {
  const isError = makes(step, "error") || makes(step, "flows");
  return (
    <div class="legend">
      <span>
        <i class="up" />
        {t(isError ? "ui.legend.up" : "ui.legend.positive")}
      </span>
      <span>
        <i class="down" />
        {t(isError ? "ui.legend.down" : "ui.legend.negative")}
      </span>
      <span class="wide-only">
        {t(step.carries === "flows" || makes(step, "dz") ? "ui.legend.ribbons" : "ui.legend.wires")}
      </span>
    </div>
  );
}

export function LossBadge({ moment: { trace, step, answerHidden } }: { moment: Moment }) {
  if (step.phase === "forward") return null;
  const isAfter = makes(step, "loss_after");
  const places = isAfter ? trace.update_digits : trace.digits;
  return (
    <div class={`loss ${isAfter || makes(step, "loss") ? "fresh" : ""}`}>
      {t("ui.loss")}
      <button type="button" class="number" data-q="loss">
        {answerHidden && makes(step, "loss") ? "?" : formatNumber(trace.loss, places)}
      </button>
      {isAfter && (
        <>
          →
          <button type="button" class="number" data-q="loss_after">
            {answerHidden ? "?" : formatNumber(trace.loss_after, places)}
          </button>
        </>
      )}
    </div>
  );
}

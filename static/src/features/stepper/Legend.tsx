import { written } from "../../model/format";
import type { Moment } from "../../model/moment";
import { t } from "../../ui/preferences";

export function Legend({ moment: { step } }: { moment: Moment }) {
  const isError = step.kind === "error" || ["split", "gather"].includes(step.kind);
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
        {t(
          ["split", "gather", "delta"].includes(step.kind)
            ? "ui.legend.ribbons"
            : "ui.legend.wires",
        )}
      </span>
    </div>
  );
}

export function LossBadge({ moment: { trace, step, isVeiled } }: { moment: Moment }) {
  if (step.phase === "forward") return null;
  const isAfter = step.kind === "result";
  const places = isAfter ? trace.update_digits : trace.digits;
  return (
    <div class={`loss ${isAfter || step.kind === "loss" ? "fresh" : ""}`}>
      {t("ui.loss")}
      <button type="button" class="number" data-q="loss">
        {isVeiled && step.kind === "loss" ? "?" : written(trace.loss, places)}
      </button>
      {isAfter && (
        <>
          →
          <button type="button" class="number" data-q="loss_after">
            {isVeiled ? "?" : written(trace.loss_after, places)}
          </button>
        </>
      )}
    </div>
  );
}

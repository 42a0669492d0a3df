import type { Position } from "../../model/moment";
import { t } from "../../preferences";

export const StepHeading = ({
  moment: { trace, step, index, answerHidden },
}: {
  moment: Position;
}) => (
  <header>
    <p class="kicker">
      {t(`phase.${step.phase}`)} ·{" "}
      {t("ui.step_of", { step: index + 1, steps: trace.timeline.length })}
    </p>
    <h2>{step.title}</h2>
    <p class="sentence">{answerHidden ? t("ui.predict.ask") : step.sentence}</p>
  </header>
);

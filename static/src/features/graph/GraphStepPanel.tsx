import type { ComponentChildren } from "preact";
import type { GraphMoment } from "../../model/graph/moment";
import type { Schemas } from "../../model/types";
import { t } from "../../preferences";
import { Note } from "../../ui/controls";
import { Formulas } from "../../ui/Tex";
import { StepHeading } from "../stepper/StepHeading";

interface Props {
  moment: GraphMoment;
  pointedAt?: Schemas["CellExplanation"] | null;
  prediction?: ComponentChildren;
  children?: ComponentChildren;
}

export function GraphStepPanel({ moment, pointedAt, prediction, children }: Props) {
  const { formula = [], numbers = [], notes = [], lit = [], trial, more } = moment.step;
  const rule = formula.length > 0 && (
    <div class="rule">
      <Formulas title={t(lit.length ? "ui.graph.rule_with_shapes" : "ui.rule")} lines={formula} />
    </div>
  );
  if (moment.answerHidden)
    return (
      <>
        <StepHeading moment={moment} />
        {prediction}
        {rule}
      </>
    );
  return (
    <>
      <StepHeading moment={moment} />
      {prediction}
      {rule}
      {(pointedAt?.numbers || numbers.length > 0) && (
        <div class="working">
          {pointedAt?.numbers ? (
            <Formulas title={t("ui.graph.pointed_cell")} lines={[pointedAt.numbers]} />
          ) : (
            <Formulas
              title={t(lit.length ? "ui.graph.outlined_cell" : "ui.with_numbers")}
              lines={numbers}
            />
          )}
          {Boolean(more) && <p class="hint">{t("solution.more", { count: more ?? 0 })}</p>}
        </div>
      )}
      {notes.map((note) => (
        <Note key={note}>{note}</Note>
      ))}
      <div class="aside">
        {children}
        {trial && <h3>{t("ui.graph.try")}</h3>}
        {trial && <p>{trial}</p>}
      </div>
    </>
  );
}

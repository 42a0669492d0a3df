import type { ComponentChildren } from "preact";
import { listing } from "../../model/format";
import { type Moment, makes, touchesUnit } from "../../model/moment";
import type { Trace } from "../../model/types";
import { t } from "../../preferences";
import { usePlayer } from "../../session/context";
import { ActivationPlot } from "../../ui/CurvePlot";
import { Findings, Note } from "../../ui/controls";
import { Formulas } from "../../ui/Tex";
import { cellsAcross, Matrices } from "./Matrices";
import { StepHeading } from "./StepHeading";
import { Answer, TableRow } from "./TableRow";

const MOST_CELLS_ACROSS = 7;

interface Props {
  moment: Moment;
  prediction?: ComponentChildren;
  children?: ComponentChildren;
}

export function StepPanel({ moment, prediction, children }: Props) {
  const [{ trace, step }, { view }] = [moment, usePlayer()];
  const findings = trace.findings.filter(
    (f) =>
      makes(step, "flows") &&
      f.layer === step.layer &&
      touchesUnit(step, f.unit) &&
      !(f.kind === "cancelling_row" && step.unit !== null),
  );
  const equations = step.matrices.filter((equation) => equation.operands.length > 1);
  const hasRoom =
    view.value !== "matrices" &&
    equations.every((equation) => cellsAcross(moment, equation) <= MOST_CELLS_ACROSS);
  const rule = (
    <div class="rule">
      <Formulas title={t("ui.rule")} lines={step.formula} />
      <p class="hint">{step.notation}</p>
    </div>
  );
  // Going forward the curve gives the step's result away, and going back it is what to work from.
  const isBack = step.phase === "backward";
  const curve = step.curve && (isBack || !moment.answerHidden) && (
    <div class={isBack ? "slopes" : "bend"}>
      <ActivationPlot curve={step.curve} />
    </div>
  );
  if (moment.answerHidden) {
    return (
      <>
        <StepHeading moment={moment} />
        {prediction}
        {rule}
        {curve}
      </>
    );
  }
  return (
    <>
      <StepHeading moment={moment} />
      {prediction}
      {step.check && (
        <Note icon={step.check.conserved ? "check" : undefined}>{step.check.message}</Note>
      )}
      <Findings messages={findings.map(({ message }) => message)} />
      <Answer moment={moment} />
      <div class="aside">
        {children}
        {step.kind === "inputs" && <Columns trace={trace} />}
      </div>
      {rule}
      <div class="working">
        <Formulas title={t("ui.with_numbers")} lines={step.numbers} />
        {step.more > 0 && (
          <p class="hint">
            {t("solution.more", { count: step.more })}{" "}
            <span class="live">{t("ui.more_lines")}</span>
          </p>
        )}
      </div>
      {curve}
      {equations.length > 0 && (isBack || !curve) && (
        <div class="aside">
          <h3>{t("ui.as_matrices")}</h3>
          {equations.map((equation) =>
            hasRoom ? (
              <Matrices key={equation.formula} moment={moment} equation={equation} />
            ) : (
              <Formulas key={equation.formula} lines={[equation.formula]} />
            ),
          )}
        </div>
      )}
    </>
  );
}

function Columns({ trace }: { trace: Trace }) {
  if (trace.encoding) return <TableRow trace={trace} encoding={trace.encoding} />;
  return (["feature_names", "target_names"] as const)
    .filter((key) => trace[key].length > 0)
    .map((key) => (
      <p class="hint" key={key}>
        {t(`ui.${key}`, { names: listing(trace[key]) })}
      </p>
    ));
}

import { clamp } from "../../model/maths";
import type { Moment } from "../../model/moment";
import { t } from "../../preferences";
import { Tex } from "../../ui/Tex";
import { useSize } from "../../ui/useSize";
import { cellsAcross, Matrices } from "./Matrices";

export function MatrixView({ moment }: { moment: Moment }) {
  const [frame, size] = useSize<HTMLDivElement>();
  const across = Math.max(...moment.step.matrices.map((equation) => cellsAcross(moment, equation)));
  const font = clamp(
    ((size?.width ?? 0) - 40) / ((3 + 0.6 * moment.trace.digits) * across + 12),
    11,
    22,
  );
  return (
    <div class="matrix-view" ref={frame} style={{ fontSize: `${font}px` }}>
      {moment.step.matrices.map((equation) => (
        <section key={equation.formula}>
          {equation.operands.length > 1 && (
            <p class="notation">
              <Tex source={equation.formula} large />
            </p>
          )}
          <Matrices moment={moment} equation={equation} />
        </section>
      ))}
      {moment.step.matrices[0].operands.length > 1 && <p class="hint">{t("ui.matrix_hint")}</p>}
    </div>
  );
}

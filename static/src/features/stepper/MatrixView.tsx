import type { Moment } from "../../model/moment";
import { t } from "../../preferences";
import { useZoomToFit } from "../../ui/fitting";
import { Tex } from "../../ui/Tex";
import { Matrices } from "./Matrices";

export function MatrixView({ moment }: { moment: Moment }) {
  const frame = useZoomToFit(["down", "across", "wrapped"], {
    otherwise: "outline",
    least: 0.75,
    enough: 1.6,
    most: 2.2,
  });
  const { matrices } = moment.step;
  return (
    <div class="matrix-view">
      <div class="room" ref={frame}>
        <div class="equations">
          {matrices.map((equation) => (
            <section key={equation.formula}>
              {equation.operands.length > 1 && (
                <p class="notation">
                  <Tex source={equation.formula} large />
                </p>
              )}
              <Matrices moment={moment} equation={equation} />
            </section>
          ))}
        </div>
      </div>
      {matrices[0].operands.length > 1 && <p class="hint">{t("ui.matrix_hint")}</p>}
    </div>
  );
}

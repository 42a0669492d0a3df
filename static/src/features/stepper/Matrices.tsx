import { useComputed } from "@preact/signals";
import { formatNumber, toneOf } from "../../model/format";
import { type Focus, focusOf, gridOf, isInPlay } from "../../model/matrix";
import type { Moment } from "../../model/moment";
import { makes } from "../../model/moment";
import { idOf, numberAt, parse } from "../../model/quantity";
import type { Equation, Operand } from "../../model/types";
import { usePlayer } from "../../session/context";
import { quantityName } from "../../ui/names";
import { pointed } from "../../ui/pointing";
import { Tex } from "../../ui/Tex";

const STEPS_IN_A_SWEEP = 60;

/** An equation with its matrices written out. The row and column in play are lit. */
export function Matrices({ moment, equation }: { moment: Moment; equation: Equation }) {
  const [result] = equation.operands;
  const { moment: now, progress } = usePlayer();
  const swept = useComputed(() =>
    now.value?.step.unit === null
      ? Math.floor(progress.value * STEPS_IN_A_SWEEP) / STEPS_IN_A_SWEEP
      : 1,
  );
  const { what, l, k, column } = parse(pointed.value ?? "");
  const isPointed = what === result.what && l === result.layer;
  const focus = isPointed
    ? { unit: k, column }
    : focusOf(moment.trace, moment.step, result, swept.value);
  return (
    <div class="equation">
      {equation.operands.map((operand, i) => (
        <div class="operand" key={i}>
          {operand.before && <Tex source={operand.before} />}
          <Matrix
            moment={moment}
            operand={operand}
            focus={equation.operands.length > 1 ? focus : {}}
          />
          {operand.after && <Tex source={operand.after} />}
        </div>
      ))}
    </div>
  );
}

function Matrix({
  moment: { trace, age, step, answerHidden },
  operand,
  focus,
}: {
  moment: Moment;
  operand: Operand;
  focus: Focus;
}) {
  const { rows, columns, at } = gridOf(trace, operand);
  const [height, width] = operand.shape;
  const places = makes(step, "new_weights") ? trace.update_digits : trace.digits;
  const part = (shown: number[], all: number) =>
    shown.length < all ? `${shown[0] + 1}–${shown[0] + shown.length}` : ":";
  const isCut = rows.length < height || columns.length < width;
  return (
    <figure class="matrix">
      <div class="cells" style={{ gridTemplateColumns: `repeat(${columns.length}, auto)` }}>
        {rows.flatMap((row) =>
          columns.map((column) => {
            const quantity = at(row, column);
            const [id, value] = [idOf(trace, quantity), numberAt(trace, quantity)];
            const isLit = isInPlay(operand, [row, column], focus, trace.samples_as === "rows");
            const look = `number ${isLit ? `in-play ${toneOf(value)}` : ""}`;
            return age(quantity) < Number(answerHidden) ? (
              <span key={id} class="number unknown">
                ?
              </span>
            ) : (
              <button
                type="button"
                key={id}
                class={look}
                data-q={id}
                title={quantityName(trace, id)}
              >
                {formatNumber(value, places)}
              </button>
            );
          }),
        )}
      </div>
      <figcaption>
        <Tex source={operand.symbol} /> {height}×{width}
        {isCut && ` [${part(rows, height)}, ${part(columns, width)}]`}
      </figcaption>
    </figure>
  );
}

export const cellsAcross = (moment: Moment, { operands }: Equation) =>
  operands.reduce((count, operand) => count + gridOf(moment.trace, operand).columns.length, 0);

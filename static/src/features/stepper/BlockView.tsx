import { range } from "../../model/maths";
import type { Moment } from "../../model/moment";
import type { Operand, Step } from "../../model/types";
import { t } from "../../preferences";
import { usePlayer } from "../../session/context";
import { useZoomToFit } from "../../ui/fitting";
import { Tex } from "../../ui/Tex";

/** Each layer as a forward and a backward block, with the cache passing between them. */
export function BlockView({ moment: { trace, step, index, depth } }: { moment: Moment }) {
  const { seek } = usePlayer();
  const frame = useZoomToFit(["whole", "brief"], {
    otherwise: "brief",
    least: 0.85,
    enough: 0.95,
    most: 1.8,
  });
  const goesBack = Boolean(trace.targets);

  const first = (kind: Step["kind"], l: number) =>
    trace.timeline.findIndex((other) => other.kind === kind && other.layer === l);
  const equations = (kind: Step["kind"], l: number) => trace.timeline[first(kind, l)].matrices;
  const result = (kind: Step["kind"], l: number) => equations(kind, l)[0].operands[0];

  const block = (kinds: Step["kind"][], l: number, title: string, row: number) => {
    const isCurrent =
      step.layer === l &&
      (kinds.includes(step.kind) || (step.kind === "split" && kinds.includes("gather")));
    const start = first(kinds[0], l);
    return (
      <button
        type="button"
        class={`block ${isCurrent ? "current" : index < start ? "ahead" : ""} ${l === Math.max(1, step.layer) ? "" : "elsewhere"}`}
        style={{ gridArea: `${row} / ${2 * l}` }}
        onClick={() => seek(start)}
      >
        <b>{title}</b>
        {kinds
          .flatMap((kind) => equations(kind, l))
          .map(({ formula }) => (
            <Tex key={formula} source={formula} />
          ))}
      </button>
    );
  };

  const arrow = (
    way: string,
    operands: Operand[],
    [row, column]: number[],
    from: number,
    title?: string,
  ) => (
    <div
      class={`arrow ${way} ${index < from ? "ahead" : ""}`}
      style={{ gridArea: `${row} / ${column}` }}
    >
      {title && <b>{title}</b>}
      {operands.map(({ symbol, shape }) => (
        <span key={symbol}>
          <Tex source={symbol} /> <span class="shape">{shape.join("×")}</span>
        </span>
      ))}
    </div>
  );

  const wayBack = (l: number) => {
    const source = equations("sum", l)[0].operands.filter(({ what }) => what === "a");
    const gradients = equations("gradient", l).map(({ operands }) => operands[0]);
    return (
      <>
        {arrow(
          "downward",
          [result("sum", l), ...source],
          [2, 2 * l],
          first("sum", l),
          t("ui.block.cache"),
        )}
        {block(["delta", "gradient", "gather"], l, t("ui.block.backward", { layer: l }), 3)}
        {arrow("left", [result("gather", l)], [3, 2 * l - 1], first("gather", l))}
        {arrow("downward", gradients.slice(0, 2), [4, 2 * l], first("gradient", l))}
        {block(["update"], l, t("phase.update"), 5)}
      </>
    );
  };

  const hint = trace.rule !== "gradient" ? "direction" : trace.notation === "error" && "error";
  return (
    <div class="block-view">
      <div class="room" ref={frame}>
        <div class="blocks">
          {arrow("right", [result("inputs", 0)], [1, 1], 0)}
          {range(depth, 1).map((l) => (
            <div key={l} class="contents">
              {block(["sum", "activate"], l, t("ui.block.forward", { layer: l }), 1)}
              {arrow("right", [result("activate", l)], [1, 2 * l + 1], first("activate", l))}
              {goesBack && wayBack(l)}
            </div>
          ))}
          {goesBack &&
            arrow("left", [result("error", depth)], [3, 2 * depth + 1], first("error", depth))}
          {goesBack && (
            <button
              type="button"
              class={`block ${step.phase === "loss" ? "current" : step.phase === "forward" ? "ahead elsewhere" : "elsewhere"}`}
              style={{ gridArea: `1 / ${2 * depth + 2} / 4` }}
              onClick={() => seek(first("loss", depth))}
            >
              <b>{t("phase.loss")}</b>
              <Tex source={equations("error", depth)[0].formula} />
            </button>
          )}
        </div>
      </div>
      {goesBack && (
        <p class="hint">
          {t("ui.block.hint")} {hint && t(`ui.block.hint.${hint}`)}
        </p>
      )}
    </div>
  );
}

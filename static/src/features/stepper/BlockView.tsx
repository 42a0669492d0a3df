import { useEffect, useLayoutEffect } from "preact/hooks";
import { clamp, range } from "../../model/maths";
import type { Moment } from "../../model/moment";
import type { Operand, Step } from "../../model/types";
import { t } from "../../preferences";
import { usePlayer } from "../../session/context";
import { Tex } from "../../ui/Tex";
import { useSize } from "../../ui/useSize";

const SMALLEST = 0.72; // below this, the blocks scroll

/** Each layer as a forward and a backward block, with the cache passing between them. */
export function BlockView({ moment: { trace, step, index, depth } }: { moment: Moment }) {
  const { seek } = usePlayer();
  const [frame, size] = useSize<HTMLDivElement>();
  useLayoutEffect(() => {
    const blocks = frame.current?.firstElementChild as HTMLElement;
    blocks.style.zoom = "1";
    const fit = size
      ? Math.min((size.width - 30) / blocks.scrollWidth, (size.height - 84) / blocks.offsetHeight)
      : 1;
    blocks.style.zoom = `${clamp(fit, SMALLEST, 1.3)}`;
  }, [size, trace]);
  useEffect(
    () =>
      frame.current
        ?.querySelector(".block.current")
        ?.scrollIntoView({ block: "nearest", inline: "center" }),
    [step.id],
  );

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
        class={`block ${isCurrent ? "current" : index < start ? "ahead" : ""}`}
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
          <Tex source={symbol} /> <small>{shape.join("×")}</small>
        </span>
      ))}
    </div>
  );

  return (
    <div class="block-view" ref={frame}>
      <div class="blocks">
        {arrow("right", [result("inputs", 0)], [1, 1], 0)}
        {range(depth, 1).map((l) => (
          <div key={l} class="contents">
            {block(["sum", "activate"], l, t("ui.block.forward", { layer: l }), 1)}
            {arrow("right", [result("activate", l)], [1, 2 * l + 1], first("activate", l))}
            {arrow(
              "downward",
              [result("sum", l), equations("sum", l)[0].operands[2]],
              [2, 2 * l],
              first("sum", l),
              t("ui.block.cache"),
            )}
            {block(["delta", "gather", "gradient"], l, t("ui.block.backward", { layer: l }), 3)}
            {arrow("left", [result("gather", l)], [3, 2 * l - 1], first("gather", l))}
            {arrow(
              "downward",
              equations("gradient", l).map(({ operands }) => operands[0]),
              [4, 2 * l],
              first("gradient", l),
            )}
            {block(["update"], l, t("phase.update"), 5)}
          </div>
        ))}
        {arrow("left", [result("error", depth)], [3, 2 * depth + 1], first("error", depth))}
        <button
          type="button"
          class={`block ${step.phase === "loss" ? "current" : step.phase === "forward" ? "ahead" : ""}`}
          style={{ gridArea: `1 / ${2 * depth + 2} / 4` }}
          onClick={() => seek(first("loss", depth))}
        >
          <b>{t("phase.loss")}</b>
          <Tex source={equations("error", depth)[0].formula} />
        </button>
      </div>
      <p class="hint">
        {t(trace.rule === "gradient" ? "ui.block.hint" : "ui.block.hint.direction")}
      </p>
    </div>
  );
}

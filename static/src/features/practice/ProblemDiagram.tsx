import { useMemo } from "preact/hooks";
import type { Point } from "../../model/layout";
import { range } from "../../model/maths";
import { type Drawing, drawingOf } from "../../model/problem";
import { parse } from "../../model/quantity";
import type { Problem } from "../../model/types";
import { t } from "../../preferences";
import { layerTitle } from "../../ui/names";
import { useSize } from "../../ui/useSize";
import { ProblemList } from "./ProblemList";
import { type Item, itemsOf, Slots } from "./Slots";

const LOOSE_HEIGHT = 52;
const narrow = matchMedia("(width <= 820px)"); // there the page scrolls, and not the picture

/** What is given, and a field for each blank: where they belong in the picture, or else listed. */
export function ProblemDiagram({ problem }: { problem: Problem }) {
  const [frame, room] = useSize<HTMLDivElement>();
  const height = narrow.matches ? 0 : (room?.height ?? 0);
  const drawing = useMemo(() => {
    if (!room || problem.kind === "shapes") return null;
    return drawingOf(problem, { ...room, height: height - (problem.graph ? 0 : LOOSE_HEIGHT) });
  }, [problem, room?.width, height]);
  return (
    <div class="problem-diagram" ref={frame} style={{ "--decimals": problem.decimals }}>
      {problem.kind === "shapes" ? (
        <Shapes problem={problem} />
      ) : drawing ? (
        <Picture drawing={drawing} />
      ) : (
        room && <ProblemList problem={problem} />
      )}
    </div>
  );
}

const isPlainWeight = ({ quantity }: Item) => quantity.startsWith("weights:");
const at = ({ x, y }: Point) => ({ left: `${x}px`, top: `${y}px` });

function Picture({ drawing }: { drawing: Drawing }) {
  const { width, height, scale, wires, heads, boxes, loose } = drawing;
  return (
    <>
      <div class="problem-frame" style={{ height: `${Math.floor(scale * height)}px` }}>
        <div class="problem-picture" style={{ scale: `${scale}`, width: `${width}px` }}>
          <svg width={width} height={height} aria-hidden="true">
            {wires.map((path, i) => (
              <path key={i} d={path} />
            ))}
          </svg>
          {heads.map((head) => (
            <b key={head.layer} class="head" style={at(head)}>
              {layerTitle(head.layer, heads.length - 1)}
            </b>
          ))}
          {boxes.map((box, i) => (
            <div
              key={i}
              class={`box ${box.look === "unit" ? "" : box.look}`}
              hidden={box.look !== "unit" && !box.items.length}
              style={{ ...at(box), width: box.width ? `${box.width}px` : "auto" }}
            >
              {box.title && <code>{box.title}</code>}
              <Slots items={box.items} isBare={box.look === "alone" ? isPlainWeight : undefined} />
            </div>
          ))}
        </div>
      </div>
      {heads.length > 0 && (
        <div class="loose">
          <p class="hint">{t("ui.practice.weights")}</p>
          <Slots items={loose} />
        </div>
      )}
    </>
  );
}

const Shapes = ({ problem }: { problem: Problem }) => (
  <div class="of-shapes">
    {problem.sizes.map((units, l) => (
      <div class="box" key={l}>
        <b>{layerTitle(l, problem.sizes.length - 1)}</b>
        <div class="dots">
          {range(units).map((k) => (
            <i key={k} />
          ))}
        </div>
        <b>{units}</b>
        <Slots items={itemsOf(problem).filter(({ quantity }) => parse(quantity).l === l)} />
      </div>
    ))}
  </div>
);

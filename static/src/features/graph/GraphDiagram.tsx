/** The picture. It is never drawn too small to read: then it scrolls, and follows the step. */
import { useContext, useLayoutEffect, useMemo } from "preact/hooks";
import { type Layout, layoutOf } from "../../model/graph/layout";
import {
  type GraphMoment,
  isShown,
  knowledgeAt,
  parseCell,
  placeOf,
} from "../../model/graph/moment";
import { cellBox } from "../../model/graph/shapes";
import { clamp } from "../../model/maths";
import { t } from "../../preferences";
import { OffStage, useIsInHall } from "../../ui/hall";
import { pointed } from "../../ui/pointing";
import { useSize } from "../../ui/useSize";
import { EdgeLabels, Edges, Traffic } from "./Edges";
import { isLit } from "./lighting";
import { Node } from "./Node";

const SCALES = [0.8, 1.35];
const SCALES_IN_A_HALL = [0.8, 1.7];
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

interface Props {
  moment: GraphMoment;
  /** 0 shows all of it, however small. */
  zoom: number;
  /** The cell that is asked about, and then those that made it. */
  lit: string[];
  opener(group: number): () => void;
}

export function GraphDiagram({ moment, zoom, lit, opener }: Props) {
  const [frame, room] = useSize<HTMLDivElement>();
  const { trace, step } = moment;
  const [isOffStage, isInHall] = [useContext(OffStage), useIsInHall()];
  const scales = isInHall && !isOffStage ? SCALES_IN_A_HALL : SCALES;
  const layout = useMemo(() => room && layoutOf(trace, room, scales), [trace, room, scales]);
  const whole =
    layout && room
      ? Math.min(layout.scale, room.width / layout.width, room.height / layout.height)
      : 1;
  const scale = 0.995 * (isOffStage || !zoom ? whole : zoom * (layout?.scale ?? 1));

  useLayoutEffect(() => {
    const [element, nodes] = [frame.current, layout?.nodes ?? []];
    const subject =
      nodes.find(({ node }) => node.id === step.item) ?? (step.kind === "inputs" && nodes[0]);
    if (!element || !subject) return;
    // With its inputs, as far as there is room for them.
    const ends =
      layout?.edges
        .filter(({ edge }) => edge.target === step.item)
        .map(({ course }) => course.at(0)) ?? [];
    const start = (axis: "x" | "y", size: number, seen: number) => {
      const [near, far] = [scale * subject[axis], scale * (subject[axis] + size)];
      const around = [near, far, ...ends.map((end) => scale * end[axis])];
      const middle = (Math.min(...around) + Math.max(...around)) / 2;
      return clamp(middle - seen / 2 - 20, far - seen + 10, near - 10);
    };
    element.scrollTo({
      left: start("x", subject.shape.width, element.clientWidth),
      top: start("y", subject.shape.height, element.clientHeight),
      behavior: stillness.matches || !element.dataset.placed ? "instant" : "smooth",
    });
    element.dataset.placed = "yes";
  }, [step.id, scale, layout?.width, layout?.height]);

  return (
    <div class="diagram graph-diagram" ref={frame}>
      {layout && (
        <div class="canvas">
          {/* biome-ignore lint/a11y/useSemanticElements: it holds buttons, and so is no image */}
          <svg
            width={scale * layout.width}
            height={scale * layout.height}
            viewBox={`0 0 ${layout.width} ${layout.height}`}
            role="group"
            aria-label={t("ui.graph.picture")}
          >
            <Halos layout={layout} />
            <Edges layout={layout} moment={moment} />
            {layout.nodes.map((placed) => {
              const { id, group } = placed.node;
              return (
                <Node
                  key={id}
                  placed={placed}
                  moment={moment}
                  onOpen={group === null ? undefined : opener(group)}
                />
              );
            })}
            <EdgeLabels layout={layout} moment={moment} />
            <LitCells layout={layout} moment={moment} lit={lit} />
            <Traffic layout={layout} moment={moment} />
          </svg>
        </div>
      )}
    </div>
  );
}

function Halos({ layout }: { layout: Layout }) {
  return layout.nodes
    .filter(({ node }) => isLit(node))
    .map(({ node, x, y, shape: { body, isCard } }) => (
      <rect
        key={node.id}
        class="halo"
        data-of={node.id}
        {...{ ...body, x: x + body.x, y: y + body.y }}
        rx={!isCard && node.kind === "operation" ? body.height / 2 : 9}
      />
    ));
}

function LitCells({ layout, moment, lit }: { layout: Layout; moment: GraphMoment; lit: string[] }) {
  const patches = new Map(
    layout.nodes.flatMap(({ x, y, shape }) =>
      shape.isCard
        ? shape.patches.map((patch) => [`${patch.what} ${patch.of.node}`, { patch, x, y }] as const)
        : [],
    ),
  );
  return [...new Set([...lit, pointed.value ?? ""])].map((id) => {
    const { what, node, indices } = parseCell(id);
    const found = patches.get(`${what} ${node}`);
    if (!found || !isShown(knowledgeAt(moment, found.patch.of[`${what}_at`]))) return null;
    const [{ patch, x, y }, { row, column }] = [found, placeOf(indices, found.patch.of.shape)];
    const box = cellBox(patch, row, column);
    return (
      box && (
        <rect
          key={id}
          class={`lit-cell ${id === lit[0] ? "asked" : ""} ${box.width < 8 ? "tiny" : ""}`}
          data-cell={id}
          {...{ ...box, x: x + patch.x + box.x, y: y + patch.y + box.y }}
          rx={Math.min(3, box.width / 6)}
        />
      )
    );
  });
}

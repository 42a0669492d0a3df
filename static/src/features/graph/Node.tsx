import type { PlacedNode } from "../../model/graph/layout";
import { type GraphMoment, knowledgeAt } from "../../model/graph/moment";
import { FONT, SMALL } from "../../model/graph/shapes";
import { t } from "../../preferences";
import { pointedNode } from "./lighting";
import { Cells, Single } from "./Numbers";

interface Props {
  placed: PlacedNode;
  moment: GraphMoment;
  /** Left out, it cannot be opened. */
  onOpen?(): void;
}

export function Node({ placed: { node, shape, x, y }, moment, onOpen }: Props) {
  const { body, isCard, title, subtitle, patches } = shape;
  const isRound = !isCard && node.kind === "operation";
  const isAhead = knowledgeAt(moment, node.numbers[0].value_at) === "unknown";
  const state =
    moment.step.item === node.id
      ? moment.step.kind === "fault"
        ? "subject faulty"
        : "subject"
      : isAhead
        ? "ahead"
        : "";
  const indent = node.group === null ? 7 : 27;
  return (
    <g
      class={`node ${node.kind} ${state}`}
      transform={`translate(${x} ${y})`}
      data-node={node.id}
      onPointerEnter={() => (pointedNode.value = node.id)}
      onPointerLeave={() => (pointedNode.value = null)}
    >
      {node.group !== null && <rect class="behind" {...body} x={3} y={3} rx={9} />}
      <rect class="body" {...body} rx={isRound ? body.height / 2 : 9}>
        <title>{[node.title, node.kink].filter(Boolean).join("\n")}</title>
      </rect>
      {isCard ? (
        <>
          <text class="title start" x={indent} y={17} font-size={SMALL}>
            {title}
          </text>
          <text class="start" x={7} y={32} font-size={11}>
            {subtitle}
          </text>
        </>
      ) : (
        <text
          class="title glyph"
          x={body.x + body.width / 2}
          y={body.y + body.height / 2 + (title.length > 2 ? 5.5 : 7)}
          font-size={title.length > 2 ? FONT - 1 : FONT + 4}
        >
          {title}
        </text>
      )}
      {onOpen && (
        // biome-ignore lint/a11y/useSemanticElements: SVG has no button element
        <g
          class="opener"
          role="button"
          tabindex={0}
          aria-label={t("ui.graph.open", { part: node.title, count: node.operations })}
          onClick={onOpen}
        >
          <title>{t("ui.graph.open", { part: node.title, count: node.operations })}</title>
          <rect
            class="reach"
            width={Math.min(shape.width, patches[0].y < 20 ? patches[0].x : Infinity)}
            height={24}
          />
          <rect x={6} y={4} width={17} height={17} rx={5} />
          <path d="M14.5 8.5v8M10.5 12.5h8" />
        </g>
      )}
      {node.kink && !isAhead && (
        <g
          class="kink"
          transform={`translate(${body.x + body.width - 3} ${body.y + 3})`}
          aria-label={node.kink}
        >
          <title>{node.kink}</title>
          <circle r={7} />
          <path d="M-4 2h4l3.5-5" />
        </g>
      )}
      {patches.map((patch) => {
        const shared = { patch, digits: moment.trace.digits };
        const [key, knowledge] = [
          `${patch.what} ${patch.of.node}`,
          knowledgeAt(moment, patch.of[`${patch.what}_at`]),
        ];
        return isCard ? (
          <Cells key={key} {...shared} knowledge={knowledge} />
        ) : (
          <Single key={key} {...shared} knowledge={knowledge} isNamed={isRound} />
        );
      })}
    </g>
  );
}

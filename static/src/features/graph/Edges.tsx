/** Values run forward along wires. Gradients run back as ribbons, and add up at a fork. */
import { useComputed } from "@preact/signals";
import { formatNumber, formatSigned, toneOf } from "../../model/format";
import type { Layout, PlacedEdge } from "../../model/graph/layout";
import { cellId, type GraphMoment, isShown, knowledgeAt } from "../../model/graph/moment";
import { LABEL_HEIGHT } from "../../model/graph/placing";
import { SMALL } from "../../model/graph/shapes";
import { type Point, textWidth } from "../../model/layout";
import { mix } from "../../model/maths";
import { usePlayer } from "../../session/context";

interface Props {
  layout: Layout;
  moment: GraphMoment;
}

const isGathered = ({ step }: GraphMoment, { edge }: PlacedEdge) =>
  step.id === `gather:${edge.node}` && edge.backward_at !== null;

const isActive = (moment: GraphMoment, placed: PlacedEdge) =>
  [placed.edge.forward_at, placed.edge.backward_at].includes(moment.index) ||
  isGathered(moment, placed);

/** An array's gradient has no one sign. */
const toneOfEdge = ({ edge, isOfArray }: PlacedEdge) =>
  isOfArray ? "quiet" : toneOf(edge.part ?? 0);

export function Edges({ layout, moment }: Props) {
  const { travelled } = usePlayer();
  const undrawn = useComputed(() => travelled.value - 1);
  return layout.edges.map((placed, i) => {
    const knowledge = knowledgeAt(moment, placed.edge.backward_at);
    const growing = knowledge === "fresh" && {
      pathLength: 1,
      "stroke-dasharray": "1 1",
      "stroke-dashoffset": undrawn,
    };
    return (
      <g key={i} class={isActive(moment, placed) ? "active" : placed.isShared ? "shared" : ""}>
        <path class="wire quiet" d={placed.course.path} />
        {isShown(knowledge) && (
          <path
            class={`ribbon ${toneOfEdge(placed)}`}
            d={placed.course.path}
            stroke-width={placed.width}
            {...growing}
          />
        )}
      </g>
    );
  });
}

function Tag({ at, text, width, look }: { at: Point; text: string; width?: number; look: string }) {
  const room = width ?? textWidth(text, SMALL) + 12;
  return (
    <g class={`numeral pill ${look}`} transform={`translate(${at.x} ${at.y})`}>
      <rect
        x={-room / 2}
        y={-LABEL_HEIGHT / 2}
        width={room}
        height={LABEL_HEIGHT}
        rx={LABEL_HEIGHT / 2}
      />
      <text y={4.6} font-size={SMALL}>
        {text}
      </text>
    </g>
  );
}

export function EdgeLabels({ layout, moment }: Props) {
  const { appeared } = usePlayer();
  return layout.edges.map((placed, i) => {
    const [{ label, edge }, knowledge] = [placed, knowledgeAt(moment, placed.edge.backward_at)];
    if (!label || knowledge === "unknown" || (placed.isShared && !isActive(moment, placed)))
      return null;
    const isAsked = knowledge === "asked";
    const look = `${isAsked ? "plain" : toneOfEdge(placed)} ${isActive(moment, placed) ? "" : "idle"}`;
    return (
      <g
        key={i}
        class="edge-label"
        opacity={knowledge === "fresh" ? appeared : undefined}
        data-q={isAsked ? undefined : cellId("gradient", edge.node, [])}
      >
        <Tag at={label} text={isAsked ? "?" : label.text} width={label.width} look={look} />
      </g>
    );
  });
}

/** What moves in this step. It alone is drawn again in each frame. */
export function Traffic({ layout, moment }: Props) {
  const { travelled, appeared } = usePlayer();
  const [share, { digits }] = [travelled.value, moment.trace];
  if (moment.answerHidden || appeared.value === 1) return null;
  return (
    <g class="traffic" opacity={1 - appeared.value}>
      {layout.edges.map((placed, i) => {
        if (!isActive(moment, placed)) return null;
        const { edge, course, label, isOfArray } = placed;
        const source = layout.nodes.find(({ node }) => node.id === edge.source);
        const isForward = edge.forward_at === moment.index;
        let at = course.at(isForward ? share : 1 - share);
        const total = source?.shape.patches.find(
          ({ what, of }) => what === "gradient" && of.node === edge.node,
        );
        if (isGathered(moment, placed) && source && total) {
          const from = label ?? course.at(0.5);
          const to = {
            x: source.x + total.x + total.width / 2,
            y: source.y + total.y + total.height / 2,
          };
          at = { x: mix(from.x, to.x, share), y: mix(from.y, to.y, share) };
        }
        const carried = source?.node.numbers.find(({ node }) => node === edge.node);
        if (isOfArray || !carried)
          return <circle key={i} class="packet plain" cx={at.x} cy={at.y} r={6} />;
        const text = isForward
          ? formatNumber(carried.values.cells[0][0] ?? NaN, digits)
          : formatSigned(edge.part ?? NaN, digits);
        return (
          <Tag
            key={i}
            at={at}
            text={text}
            look={`fresh ${isForward ? "plain" : toneOfEdge(placed)}`}
          />
        );
      })}
    </g>
  );
}

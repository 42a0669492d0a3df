import { curveOf, pathOf, placeUnits, pointOn } from "../../model/layout";
import { range } from "../../model/maths";
import { isOfEdge, parse } from "../../model/quantity";
import type { Schemas } from "../../model/types";
import { layerTitle } from "../../ui/names";
import { Tex } from "../../ui/Tex";
import { useSize } from "../../ui/useSize";
import type { Marks } from "./progress";
import { answer, answersTo } from "./progress";

type Problem = Schemas["Problem"];
type Item = Schemas["Given"] | Schemas["Blank"];

const [UNIT_WIDTH, LEAST_GAP, HEAD, LEAST_PITCH] = [138, 268, 44, 200];
const BARE_GAP = 200; // where no edge has a blank
const READING_ORDER = ["biases", "z", "a", "targets", "error", "da", "dz", "db", "new_biases"];

function Slot({
  item,
  problem,
  marks,
  isBare,
}: {
  item: Item;
  problem: Problem;
  marks: Marks;
  isBare: boolean;
}) {
  const symbol = !isBare && <Tex source={item.symbol} large />;
  if (!("label" in item))
    return (
      <div class="slot" title={item.name}>
        {symbol}
        <b>{item.text}</b>
      </div>
    );
  const verdict = marks[item.label]?.verdict;
  const turn = problem.blanks.indexOf(item);

  // The blanks lie all over the picture, so Tab and Enter follow the order of the working.
  function onKeyDown(event: KeyboardEvent) {
    const way = event.key === "Enter" ? 1 : event.key === "Tab" ? (event.shiftKey ? -1 : 1) : 0;
    const following = way && document.querySelector<HTMLElement>(`[data-turn="${turn + way}"]`);
    if (!following) return;
    event.preventDefault();
    following.focus();
  }

  return (
    <label class={`slot entry is-${verdict}`} title={item.name} data-label={item.label}>
      {symbol}
      <input
        data-turn={turn}
        aria-label={`${item.label}: ${item.name}`}
        aria-invalid={verdict && verdict !== "right" && verdict !== "empty"}
        placeholder={`(${item.label})`}
        maxLength={100}
        autocomplete="off"
        value={answersTo(problem)[item.label] ?? ""}
        onInput={({ currentTarget }) => answer(problem, item.label, currentTarget.value)}
        onKeyDown={onKeyDown}
      />
    </label>
  );
}

/** What is given, and a field for each blank, where they belong in the network. */
export function ProblemDiagram({ problem, marks }: { problem: Problem; marks: Marks }) {
  const [frame, room] = useSize<HTMLDivElement>();
  const { sizes, blanks, samples } = problem;
  const depth = sizes.length - 1;
  const items = [...problem.given, ...blanks].map((item) => ({ item, ...parse(item.quantity) }));
  const slots = (chosen: typeof items) =>
    chosen.map(({ item }) => (
      <Slot
        key={item.quantity}
        item={item}
        problem={problem}
        marks={marks}
        isBare={item.quantity.startsWith("weights:") && !("label" in item)}
      />
    ));

  if (!problem.given.length) {
    return (
      <div class="problem-diagram of-shapes" ref={frame}>
        {sizes.map((units, l) => (
          <div class="box" key={l}>
            <b>{layerTitle(l, depth)}</b>
            <div class="dots">
              {range(units).map((k) => (
                <i key={k} />
              ))}
            </div>
            <b>{units}</b>
            {slots(items.filter((item) => item.l === l))}
          </div>
        ))}
      </div>
    );
  }

  const width = Math.max(
    room?.width ?? 0,
    depth * (blanks.some(({ quantity }) => isOfEdge(parse(quantity).what)) ? LEAST_GAP : BARE_GAP) +
      UNIT_WIDTH +
      8,
  );
  const height = Math.max(room?.height ?? 0, HEAD + LEAST_PITCH * (samples > 1 ? 2.3 : 2));
  const gap = Math.min(440, (width - UNIT_WIDTH - 8) / depth);
  const first = { x: (width - depth * gap) / 2, y: (HEAD + height) / 2 };
  const pitch = () => Math.min(280, (height - HEAD) / 2);
  const places = placeUnits(sizes, first, gap, pitch, () => UNIT_WIDTH / 2);
  const { x, y } = places;
  const edges = range(depth, 1).flatMap((l) =>
    range(sizes[l]).flatMap((k) => range(sizes[l - 1]).map((j) => ({ l, k, j }))),
  );
  const wireOf = ({ l, k, j }: (typeof edges)[number]) => curveOf(places, l, k, j);
  const at = (left: number, top: number) => ({ left: `${left}px`, top: `${top}px` });

  return (
    <div class="problem-diagram" ref={frame}>
      <svg width={width} height={height} aria-hidden="true">
        {edges.map((edge, i) => (
          <path key={i} d={pathOf(wireOf(edge))} />
        ))}
      </svg>
      {sizes.map((units, l) => [
        <b key={l} class="head" style={at(x(l), 20)}>
          {layerTitle(l, depth)}
        </b>,
        ...range(units).map((k) => {
          const own = items.filter((item) => item.l === l && item.k === k && !isOfEdge(item.what));
          const sorted = own.toSorted(
            (a, b) =>
              Number(a.what === "db") - Number(b.what === "db") ||
              a.column - b.column ||
              READING_ORDER.indexOf(a.what) - READING_ORDER.indexOf(b.what),
          );
          return (
            <div key={`${l} ${k}`} class="box" style={at(x(l), y(l, k))}>
              {slots(sorted)}
            </div>
          );
        }),
      ])}
      {edges.map((edge, i) => {
        const curve = wireOf(edge);
        const isCrossing = sizes[edge.l] > 1 && sizes[edge.l - 1] > 1 && edge.k !== edge.j;
        const point = pointOn(curve, isCrossing ? (room && room.width < width ? 0.68 : 0.62) : 0.5);
        const own = items.filter(
          ({ what, l, k, column }) =>
            isOfEdge(what) && l === edge.l && k === edge.k && column === edge.j,
        );
        return (
          <div
            key={i}
            class={`box on-edge ${own.length > 1 ? "" : "alone"}`}
            style={at(own.length > 1 ? pointOn(curve, 0.5).x : point.x, point.y)}
          >
            {slots(own)}
          </div>
        );
      })}
    </div>
  );
}

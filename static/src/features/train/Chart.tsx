import "./validLocale";
import { useLayoutEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import { formatNumber } from "../../model/format";
import { range } from "../../model/maths";
import { theme } from "../../preferences";
import { useSize } from "../../ui/useSize";

export interface Line {
  values: (number | null)[];
  /** From 0, faint, to 1, full ink. */
  ink?: number;
  dashed?: boolean;
}

interface Props {
  label: string;
  xs: number[];
  lines: Line[];
  /** The second and third lines are the edges of a band around the first. */
  banded?: boolean;
  log?: boolean;
  limits?: { x?: number; y?: [number, number] };
  /** Where the run stands, and where its settings changed. */
  marks?: { now: number; changes: number[] };
  format?(value: number): string;
}

const plain = (value: number) => formatNumber(value, 2);

export function Chart(props: Props) {
  const [frame, size] = useSize<HTMLDivElement>();
  const [plot, latest] = [useRef<uPlot>(null), useRef(props)];
  latest.current = props;

  useLayoutEffect(() => {
    if (!frame.current || !size) return;
    const chart = new uPlot(
      { ...size, ...optionsOf(latest, getComputedStyle(frame.current).color) },
      dataOf(latest.current),
      // uPlot knows an element only in its own window, and a slide is drawn in another.
      ({ root }, init) => {
        frame.current?.append(root);
        init();
      },
    );
    plot.current = chart;
    return () => chart.destroy();
  }, [size, props.log, props.lines.length, theme.value]);

  useLayoutEffect(() => plot.current?.setData(dataOf(props)));
  return <div class="chart" ref={frame} role="img" aria-label={props.label} />;
}

const FLOOR = 1e-16; // a logarithmic axis has no place for 0

/** uPlot's own logarithmic axis loses its labels over the hundred decades of a diverged run. */
const decadeOf = (value: number) => Math.log10(Math.max(value, FLOOR));

function dataOf({ xs, lines, log }: Props): uPlot.AlignedData {
  const drawn = (value: number | null) => (log && value !== null ? decadeOf(value) : value);
  return [xs, ...lines.map(({ values }) => values.map(drawn))];
}

function optionsOf(
  latest: { current: Props },
  colour: string,
): Omit<uPlot.Options, "width" | "height"> {
  const { lines, banded, log, format = plain } = latest.current;
  const ink = (part: number) => colour.replace(")", `, ${part})`);
  const axis = {
    stroke: ink(0.72),
    font: "11px Inter, sans-serif",
    ticks: { show: false },
    grid: { stroke: ink(0.08), width: 1 },
    gap: 3,
  };

  function yRange(_: uPlot, least: number, most: number): [number, number] {
    const limits = latest.current.limits?.y;
    if (!log)
      return [
        Math.min(0, 1.04 * least),
        Math.max(0, limits?.[1] ?? most) * 1.04 || Number(!(least < 0)),
      ];
    const [low, high] = limits?.map(decadeOf) ?? [least ?? -1, most ?? 0];
    return [Math.floor(low), Math.max(Math.floor(low) + 1, Math.ceil(high))];
  }

  function decades(_: uPlot, __: number, first: number, last: number): number[] {
    const stride = Math.ceil((last - first) / 4);
    return range(Math.floor((last - first) / stride) + 1).map((i) => last - i * stride);
  }

  function drawMarks(chart: uPlot) {
    const { ctx, bbox } = chart;
    const { now, changes = [] } = latest.current.marks ?? {};
    const isPast = now !== undefined && now < (latest.current.xs.at(-1) ?? 0);
    for (const x of [...changes, ...(isPast ? [now] : [])]) {
      ctx.fillStyle = ink(x === now ? 1 : 0.25);
      ctx.fillRect(
        chart.valToPos(x, "x", true),
        bbox.top,
        devicePixelRatio * (x === now ? 2 : 1),
        bbox.height,
      );
    }
  }

  return {
    legend: { show: false },
    cursor: { show: false },
    padding: [6, 12, 0, 0],
    scales: {
      x: {
        time: false,
        range: (_, first, last) => [
          first ?? 0,
          latest.current.limits?.x ?? Math.max(last ?? 0, (first ?? 0) + 1),
        ],
      },
      y: { range: yRange },
    },
    axes: [
      { ...axis, size: 18, values: (_, ticks) => ticks.map(plain) },
      {
        ...axis,
        size: 52,
        space: 24,
        filter: (_, ticks) => ticks,
        values: (_, ticks) => ticks.map((tick) => format(log ? 10 ** tick : tick)),
        ...(log && { splits: decades }),
      },
    ],
    series: [
      {},
      ...lines.map(({ ink: part = 1, dashed }) => ({
        stroke: ink(part),
        width: 1.7,
        dash: dashed ? [5, 3] : [],
        points: { show: false },
      })),
    ],
    bands: banded ? [{ series: [3, 2], fill: ink(0.16) }] : [],
    hooks: { draw: [drawMarks] },
  };
}

/** A value or a gradient in the picture: one number, a small grid of them, or a heat map. */
import { toneOf } from "../../model/format";
import { cellId, isShown, type Knowledge } from "../../model/graph/moment";
import {
  CELL_FONT,
  captionOf,
  cellAt,
  cellBox,
  cellText,
  FONT,
  gridOf,
  numberText,
  type Patch,
  type Rect,
  SMALL,
} from "../../model/graph/shapes";
import { heatPaths } from "../../model/heat";
import { scaleOf } from "../../model/maths";
import { t } from "../../preferences";
import { usePlayer } from "../../session/context";
import { pointed } from "../../ui/pointing";

interface Props {
  patch: Patch;
  knowledge: Knowledge;
  digits: number;
}

const nameOf = ({ what, of }: Patch) => t(`graph.name.${what}`, { name: of.label });

export function Single({ patch, knowledge, digits, isNamed }: Props & { isNamed: boolean }) {
  const [{ what, of, x, y, width, height }, { appeared }] = [patch, usePlayer()];
  if (knowledge === "unknown" && !(what === "value" && isNamed)) return null;
  const value = gridOf(patch).cells[0][0];
  const text = isShown(knowledge)
    ? numberText(what, value, digits)
    : knowledge === "asked"
      ? "?"
      : "";
  const tone = what === "value" || !isShown(knowledge) ? "plain" : toneOf(value ?? 0);
  const asking = isShown(knowledge) && {
    "data-q": cellId(what, of.node, []),
    role: "button" as const,
    tabindex: 0,
    "aria-label": `${nameOf(patch)}: ${text}`,
  };
  return (
    <g
      class={`numeral ${tone} ${what === "gradient" ? "pill" : ""} ${knowledge === "known" ? "" : "fresh"}`}
      transform={`translate(${x} ${y})`}
      opacity={knowledge === "fresh" ? appeared : undefined}
      {...asking}
    >
      <rect width={width} height={height} rx={height / 2} />
      <text
        {...(what === "value" && patch.isBeside ? { x: 5, class: "start" } : { x: width / 2 })}
        y={height / 2 + 5.4}
        font-size={FONT - 1}
      >
        {what === "value" && isNamed && (
          <tspan class="name" font-size={SMALL}>
            {text ? `${of.label} = ` : of.label}
          </tspan>
        )}
        <tspan>{text}</tspan>
      </text>
    </g>
  );
}

/** It is one stop for the keyboard, and stands for whichever cell the pointer is over. */
export function Cells({ patch, knowledge, digits }: Props) {
  const [{ what, of, x, y, width, height }, { appeared }] = [patch, usePlayer()];
  function point({ currentTarget, clientX, clientY }: PointerEvent) {
    const cells = currentTarget as SVGElement;
    const box = cells.getBoundingClientRect();
    const { row, column } = cellAt(
      patch,
      (clientX - box.x) / box.width,
      (clientY - box.y) / box.height,
    );
    pointed.value = cells.dataset.q = cellId(what, of.node, of.shape, row, column);
  }
  return (
    <g transform={`translate(${x} ${y})`}>
      {patch.hasCaption && (
        <text class="caption" y={-4} font-size={11}>
          {captionOf(patch)}
        </text>
      )}
      <rect class="blank" width={width} height={height} rx={3} />
      {knowledge === "asked" && (
        <text x={width / 2} y={height / 2 + 5} font-size={FONT - 1}>
          ?
        </text>
      )}
      {isShown(knowledge) && (
        // biome-ignore lint/a11y/useSemanticElements: SVG has no button element
        <g
          class={`cells ${what}`}
          opacity={knowledge === "fresh" ? appeared : undefined}
          data-q={cellId(what, of.node, of.shape)}
          role="button"
          tabindex={0}
          aria-label={nameOf(patch)}
          onPointerMove={point}
          onPointerDown={point}
        >
          {patch.isWritten ? <Written patch={patch} digits={digits} /> : <Heat patch={patch} />}
          <rect class="frame" width={width} height={height} rx={3} />
        </g>
      )}
    </g>
  );
}

function Written({ patch, digits }: Omit<Props, "knowledge">) {
  const { cells } = gridOf(patch);
  const scale = scaleOf(cells.flat().map(Number));
  return cells.flatMap((row, r) =>
    row.map((value, c) => {
      const { x, y, width, height } = cellBox(patch, r, c) as Rect;
      const strength = patch.what === "gradient" ? (0.42 * Math.abs(value ?? 0)) / scale : 0;
      return (
        <g key={`${r} ${c}`} class={toneOf(value ?? 0)}>
          <rect class="cell" {...{ x, y, width, height }} fill-opacity={strength} />
          <text x={x + width / 2} y={y + height / 2 + 4.3} font-size={CELL_FONT}>
            {cellText(value, digits)}
          </text>
        </g>
      );
    }),
  );
}

function Heat({ patch }: { patch: Patch }) {
  const values = gridOf(patch).cells.flat().map(Number);
  const across = patch.isTurned ? 1 : gridOf(patch).columns.length;
  return (
    <g transform={`scale(${patch.width / across} ${(patch.height * across) / values.length})`}>
      {heatPaths(values, across).map(({ tone, opacity, path }) => (
        <path key={`${tone} ${opacity}`} class={`shade ${tone}`} d={path} fill-opacity={opacity} />
      ))}
    </g>
  );
}

import { type Box, pointOn } from "../../model/layout";
import { mix } from "../../model/maths";
import type { Pill, Text } from "../../model/scene/marks";
import type { Trace } from "../../model/types";
import { usePlayer } from "../../session/context";
import { quantityName } from "../../ui/names";

/** A number that can be pointed at, reached by keyboard and asked about. */
export function Numeral({
  mark,
  box,
  trace,
  look = "",
}: {
  mark: Text;
  box: Box;
  trace: Trace;
  look?: string;
}) {
  const { appeared } = usePlayer();
  const hasTilde = mark.prefix.startsWith("~");
  return (
    // biome-ignore lint/a11y/useSemanticElements: SVG has no button element
    <g
      class={`numeral ${mark.tone} ${look}`}
      transform={`translate(${box.x} ${box.y})`}
      opacity={mark.fresh && !look.includes("travelling") ? appeared : undefined}
      data-q={mark.id}
      role="button"
      tabindex={0}
      aria-label={`${quantityName(trace, mark.id)}: ${mark.prefix.replace("~", "")} ${mark.text}`}
    >
      <rect
        x={-box.width / 2}
        y={-box.height / 2}
        width={box.width}
        height={box.height}
        rx={box.height / 2}
      />
      <text font-size={mark.font} y={0.36 * mark.font}>
        {hasTilde && (
          <tspan class="letter" dx="0.45em" dy="-0.16em">
            ˜
          </tspan>
        )}
        {mark.prefix && (
          <tspan class="letter" {...(hasTilde && { dx: "-0.85em", dy: "0.16em" })}>
            {mark.prefix.replace("~", "")}{" "}
          </tspan>
        )}
        <tspan>{mark.text}</tspan>
      </text>
    </g>
  );
}

export function PillMark({ pill, trace }: { pill: Pill; trace: Trace }) {
  const [{ journey }, { travelled }] = [pill, usePlayer()];
  const place = journey && pointOn(journey.curve, mix(journey.from, journey.to, travelled.value));
  const look = `pill ${pill.active ? "active" : "idle"} ${pill.fresh ? "fresh" : ""} ${journey ? "travelling" : ""}`;
  return <Numeral mark={pill} box={{ ...pill, ...place }} trace={trace} look={look} />;
}

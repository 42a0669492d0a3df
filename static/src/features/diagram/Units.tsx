import { makes } from "../../model/moment";
import type { Scene } from "../../model/scene";
import { usePlayer } from "../../session/context";
import { Numeral, PillMark } from "./Numbers";

export function Units({ scene: { units, layout, trace, step } }: { scene: Scene }) {
  const { appeared } = usePlayer();
  return (
    <g>
      {units.map((unit) => {
        const { x, y, width, height, lines } = unit;
        const shape = { x: x - width / 2, y: y - height / 2, width, height, rx: layout.corner };
        const leading = Math.min(1.3 * layout.font, (height - 4) / Math.max(1, lines.length));
        const isFiring = unit.role === "subject" && makes(step, "a");
        return (
          <g
            key={`${unit.l}:${unit.k}`}
            class={`unit ${unit.role} ${unit.hasFinding ? "flagged" : ""}`}
          >
            <rect class="body" {...shape} data-q={unit.id} />
            <rect
              class={`glow ${unit.tone}`}
              {...shape}
              fill-opacity={0.14 * unit.strength}
              opacity={isFiring ? appeared : undefined}
            />
            {lines.map((line, i) => (
              <Numeral
                key={line.id}
                mark={line}
                trace={trace}
                box={{
                  x,
                  y: y + (i - (lines.length - 1) / 2) * leading,
                  width: width - 12,
                  height: leading,
                }}
              />
            ))}
            {unit.pills.map((pill) => (
              <PillMark key={pill.id} pill={pill} trace={trace} />
            ))}
            {unit.target && (
              <Numeral
                mark={unit.target}
                trace={trace}
                look={step.phase === "loss" ? "pill active" : ""}
                box={{
                  x: layout.targetX,
                  y,
                  width: layout.targetWidth - 4,
                  height: 1.6 * layout.font,
                }}
              />
            )}
          </g>
        );
      })}
    </g>
  );
}

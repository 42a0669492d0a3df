import { type Curve, pathOf, pointOn } from "../../model/layout";
import { mix } from "../../model/maths";
import { makes } from "../../model/moment";
import type { Scene } from "../../model/scene";
import type { Edge } from "../../model/scene/edges";
import { usePlayer } from "../../session/context";

const reversed = ({ from, to }: Curve): Curve => ({ from: to, to: from });

/** The edges that stand still in this step. `onPaths` are lit, and the others fade. */
export function Edges({ scene, onPaths }: { scene: Scene; onPaths: Set<string> | null }) {
  const isQuiet = ["inputs", "result"].includes(scene.step.kind);
  return (
    <g class={`edges ${scene.edges.length > 40 ? "dense" : ""}`}>
      {scene.edges.map(({ id, l, k, j, curve, tone, oldWidth, active, ribbon }) => {
        const role = onPaths
          ? onPaths.has(`${l}:${k}:${j}`)
            ? "on-path"
            : "idle"
          : active
            ? "active"
            : isQuiet
              ? ""
              : "idle";
        const path = pathOf(ribbon?.curve ?? curve);
        return (
          <g key={id} class={`edge ${role}`} data-q={id}>
            <path class="reach" d={path} />
            <path
              class={`wire ${role === "idle" || (ribbon && !onPaths) ? "zero" : tone}`}
              d={path}
              stroke-width={ribbon && !onPaths ? (ribbon.width > 2 ? 0.15 : 1) : oldWidth}
            />
            {ribbon && !ribbon.fresh && !onPaths && (
              <path class={`ribbon ${ribbon.tone}`} d={path} stroke-width={ribbon.width} />
            )}
          </g>
        );
      })}
    </g>
  );
}

/** What moves along the edges. Only this is drawn again in every frame. */
export function Traffic({ scene: { edges, step, depth, layout } }: { scene: Scene }) {
  const t = usePlayer().travelled.value;
  const dot = layout.hasPills ? 5 : 2.5;
  const moving = (edge: Edge) => {
    const { ribbon, packet, curve } = edge;
    if (packet)
      return <Packet curve={curve} t={t} tone={packet.tone} radius={dot * (0.6 + packet.size)} />;
    if (ribbon && edge.active) {
      const path = pathOf(reversed(ribbon.curve));
      return (
        <>
          {ribbon.fresh && (
            <path
              class={`ribbon ${ribbon.tone}`}
              d={path}
              stroke-width={ribbon.width}
              pathLength={1}
              stroke-dasharray={`${t} 1`}
            />
          )}
          {ribbon.width > 5 && <Chevrons curve={ribbon.curve} t={t} tone={ribbon.tone} />}
        </>
      );
    }
    if (makes(step, "new_weights") && edge.active) {
      return (
        <path
          class={`wire ${edge.tone}`}
          d={pathOf(curve)}
          stroke-width={mix(edge.oldWidth, edge.width, t) + 4 * Math.sin(Math.PI * t)}
        />
      );
    }
    return (
      makes(step, "new_a") && (
        <Packet curve={curve} t={t * depth - edge.l + 1} tone="zero" radius={dot} />
      )
    );
  };
  return (
    <g class="traffic">
      {edges.map(
        (edge) => (edge.active || makes(step, "new_a")) && <g key={edge.id}>{moving(edge)}</g>,
      )}
    </g>
  );
}

function Packet({
  curve,
  t,
  tone,
  radius,
}: {
  curve: Curve;
  t: number;
  tone: string;
  radius: number;
}) {
  const { x, y } = pointOn(curve, t);
  return t > 0 && t < 1 ? <circle class={`packet ${tone}`} cx={x} cy={y} r={radius} /> : null;
}

/** They point the way that the error runs, and drift along it as the step plays. */
function Chevrons({ curve, t, tone }: { curve: Curve; t: number; tone: string }) {
  const marks = [0.1, 0.3, 0.5, 0.7, 0.9].map((rest) => rest + 1 - t).filter((at) => at < 1);
  const paths = marks.map((at) => {
    const [tip, behind] = [pointOn(curve, at), pointOn(curve, at + 0.01)];
    const angle = Math.atan2(behind.y - tip.y, behind.x - tip.x);
    const arm = (turn: number) =>
      `${tip.x + 6 * Math.cos(angle + turn)} ${tip.y + 6 * Math.sin(angle + turn)}`;
    return `M${arm(0.7)}L${tip.x} ${tip.y}L${arm(-0.7)}`;
  });
  return <path class={`chevron ${tone}`} d={paths.join("")} />;
}

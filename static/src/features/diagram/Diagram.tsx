import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { clamp } from "../../model/maths";
import type { Moment } from "../../model/moment";
import { edgeLabels, type Scene, sceneOf } from "../../model/scene";
import { NAME_FONT } from "../../model/scene/names";
import { t } from "../../preferences";
import { usePlayer } from "../../session/context";
import { useIsInHall } from "../../ui/hall";
import { pointed } from "../../ui/pointing";
import { useSize } from "../../ui/useSize";
import { Columns } from "./Columns";
import { Edges, Traffic } from "./Edges";
import { PillMark } from "./Numbers";
import { Units } from "./Units";

interface Props {
  moment: Moment;
  zoom?: number;
  onPaths?: Set<string> | null;
  onWindow?(l: number, first: number): void;
  children?: ComponentChildren;
}

/** Zooming lays the picture out in more room, so that more of its numbers fit. */
export function Diagram({ moment, zoom = 1, onPaths = null, onWindow, children }: Props) {
  const [frame, size] = useSize<HTMLDivElement>();
  // For a lecture hall it is laid out in less room, and then enlarged.
  const rows = Math.max(...moment.trace.layers.map(({ shown }) => shown));
  const [width, height] = [Math.min(720, 170 + 190 * moment.depth), Math.min(440, 70 + 125 * rows)];
  const scale =
    useIsInHall() && size ? clamp(Math.min(size.width / width, size.height / height), 1, 2) : 1;
  const scene = useMemo(
    () =>
      size &&
      sceneOf(moment, { width: (size.width * zoom) / scale, height: (size.height * zoom) / scale }),
    [moment, size, zoom, scale],
  );
  const overflows =
    scene &&
    size &&
    (scale * scene.layout.width > size.width + 1 || scale * scene.layout.height > size.height + 1);

  useLayoutEffect(() => {
    const subject = scene?.units.find((unit) => unit.role === "subject");
    if (!subject || !scene || !size) return;
    const { layout, step } = scene;
    const middle = step.carries ? (layout.x(step.layer - 1) + layout.x(step.layer)) / 2 : subject.x;
    frame.current?.scrollTo({
      left: scale * middle - size.width / 2,
      top: scale * subject.y - size.height / 2,
    });
  }, [moment.step.id, zoom, size]);

  return (
    <div class={`diagram ${overflows ? "scrolls" : ""}`} style={{ "--rows": rows }} ref={frame}>
      {scene && <Picture scale={scale} scene={scene} onPaths={onPaths} onWindow={onWindow} />}
      {children}
    </div>
  );
}

function Picture({
  scene,
  scale,
  onPaths = null,
  onWindow,
}: { scene: Scene; scale: number } & Pick<Props, "onPaths" | "onWindow">) {
  return (
    <svg
      viewBox={`0 0 ${scene.layout.width} ${scene.layout.height}`}
      width={scale * scene.layout.width}
      height={scale * scene.layout.height}
      aria-label={t("ui.view.diagram")}
    >
      <Edges scene={scene} onPaths={onPaths} />
      {!onPaths && !scene.answerHidden && <Traffic scene={scene} />}
      <Columns scene={scene} onWindow={onWindow} />
      <Units scene={scene} />
      <Names scene={scene} />
      <EdgeLabels scene={scene} />
    </svg>
  );
}

const Names = ({ scene }: { scene: Scene }) => (
  <g class="names" font-size={NAME_FONT}>
    {scene.names.map(({ whole, short, value, x, y, anchor }) => (
      <g key={`${anchor} ${y}`} class={anchor}>
        <title>{whole}</title>
        <text x={x} y={y + (value ? -3 : 4)}>
          {short}
        </text>
        {value && (
          <text class="value" x={x} y={y + 12}>
            {value}
          </text>
        )}
      </g>
    ))}
  </g>
);

function EdgeLabels({ scene }: { scene: Scene }) {
  const pills = edgeLabels(scene, [usePlayer().trail.value.at(-1), pointed.value]);
  return (
    <g>
      {pills.map((pill) => (
        <PillMark key={pill.id} pill={pill} trace={scene.trace} />
      ))}
    </g>
  );
}

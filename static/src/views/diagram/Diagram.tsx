import type { ComponentChildren } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import type { Moment } from "../../model/moment";
import { edgeLabels, type Scene, sceneOf } from "../../model/scene";
import { pointed, trail } from "../../state/pointer";
import { digits, t } from "../../state/preferences";
import { useSize } from "../common/useSize";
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
  const scene = useMemo(
    () =>
      size &&
      sceneOf(moment, { width: size.width * zoom, height: size.height * zoom }, digits.value),
    [moment, size, zoom, digits.value],
  );
  const overflows =
    scene && size && (scene.layout.width > size.width || scene.layout.height > size.height);

  useEffect(() => {
    const subject = scene?.units.find((unit) => unit.role === "subject");
    if (!subject || !scene || !size) return;
    const behind =
      scene.edges.some((edge) => edge.active) && scene.step.kind !== "gather"
        ? scene.layout.gap / 2
        : 0;
    frame.current?.scrollTo({
      left: subject.x - behind - size.width / 2,
      top: subject.y - size.height / 2,
    });
  }, [moment.step.id, zoom]);

  return (
    <div class={`diagram ${overflows ? "scrolls" : ""}`} ref={frame}>
      {scene && <Picture scene={scene} onPaths={onPaths} onWindow={onWindow} />}
      {children}
    </div>
  );
}

export function Picture({
  scene,
  onPaths = null,
  onWindow,
}: { scene: Scene } & Pick<Props, "onPaths" | "onWindow">) {
  return (
    <svg width={scene.layout.width} height={scene.layout.height} aria-label={t("ui.view.diagram")}>
      <Edges scene={scene} onPaths={onPaths} />
      {!onPaths && <Traffic scene={scene} />}
      <Columns scene={scene} onWindow={onWindow} />
      <Units scene={scene} />
      <EdgeLabels scene={scene} />
    </svg>
  );
}

function EdgeLabels({ scene }: { scene: Scene }) {
  const pills = edgeLabels(scene, [trail.value.at(-1), pointed.value]);
  return (
    <g>
      {pills.map((pill) => (
        <PillMark key={pill.id} pill={pill} depth={scene.depth} />
      ))}
    </g>
  );
}

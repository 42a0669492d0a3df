import type { Moment } from "../../model/moment";
import { pause } from "../../state/player";
import { inspect, trail } from "../../state/pointer";
import { t } from "../../state/preferences";
import { type Lens, lens, look, nextIteration, redo, undo, type Work } from "../../state/workspace";
import { Segmented, Select } from "../common/controls";
import { quantityAt } from "../common/pointing";
import { PLAYER_KEYS, useKeys } from "./keys";
import { SidePanel } from "./SidePanel";
import { Stage } from "./Stage";
import { Toolbar } from "./Toolbar";
import { Transport } from "./Transport";

export const HISTORY_KEYS = { "Ctrl+z": undo, "Ctrl+Shift+z": redo, "Ctrl+y": redo };
const KEYS = { ...PLAYER_KEYS, ...HISTORY_KEYS };

/** A number in an explanation leads on from it; a number anywhere else starts afresh. */
function ask(event: MouseEvent) {
  const target = event.target as Element;
  const [id, layer] = [
    quantityAt(event),
    target.closest("[data-layer]")?.getAttribute("data-layer"),
  ];
  if (target.matches("input") || !(id || layer)) return;
  pause();
  if (!id) inspect([], Number(layer));
  else if (id !== trail.value.at(-1))
    inspect(target.closest(".panel") ? [...trail.value, id] : [id]);
}

export function Stepper({ moment, work }: { moment: Moment; work: Work }) {
  useKeys(KEYS);
  const pace = {
    label: t("ui.by"),
    value: lens.value.by,
    options: (["unit", "layer"] as const).map((by) => [by, t(`ui.by.${by}`)] as const),
    onChange: (by: Lens["by"]) => look({ by }),
  };
  return (
    <>
      <Toolbar work={work} />
      {/* biome-ignore lint/a11y/useKeyWithClickEvents: the clicks come from buttons inside */}
      <main class="stepper" onClick={ask}>
        <Stage moment={moment} />
        <SidePanel moment={moment} work={work} />
      </main>
      <Transport moment={moment} atEnd={nextIteration}>
        <Segmented {...pace} />
        <div class="phone-only">
          <Select bare {...pace} />
        </div>
      </Transport>
    </>
  );
}

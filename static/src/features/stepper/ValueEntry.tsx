import { useLayoutEffect, useRef } from "preact/hooks";
import { formatNumber } from "../../model/format";
import type { Moment } from "../../model/moment";
import { isEditable, numberAt, parse } from "../../model/quantity";
import type { Trace } from "../../model/types";
import { usePlayer, useSession } from "../../session/context";
import { Entry } from "../../ui/Entry";
import { quantityName } from "../../ui/names";

const PASTED_AS = {
  weights: "weights",
  biases: "biases",
  a: "inputs",
  targets: "targets",
} as const;

/** In an editor a sample is always a row, as in the tables that it is pasted from. */
const isShownTurned = (what: string, { samples_as }: Trace) =>
  what === "weights" ? samples_as === "rows" : what !== "biases";

/** A weight, bias, input, target or output error, to be typed over. */
export function ValueEntry({
  id,
  value,
  trace,
  focused,
}: {
  id: string;
  value: number;
  trace: Trace;
  focused?: boolean;
}) {
  const [{ what, l, k, column }, { edit }] = [parse(id), useSession().stepper];
  const { samples_as } = trace;
  const at = isShownTurned(what, trace) ? [column, k] : [k, column];
  const matrix = PASTED_AS[what as keyof typeof PASTED_AS];
  return (
    <Entry
      label={quantityName(trace, id)}
      quantity={id}
      text={formatNumber(value, 6)}
      focused={focused}
      submit={(text) => edit({ action: "set", quantity: id, value: text })}
      pasteMany={
        matrix &&
        ((text) => edit({ action: "paste", what: matrix, layer: l, text, at, samples_as }))
      }
    />
  );
}

/** Lies over the number that was clicked on the diagram. */
export function InPlaceEntry({ moment: { trace, depth } }: { moment: Moment }) {
  const { trail } = usePlayer();
  const holder = useRef<HTMLDivElement>(null);
  const [id] = trail.value;
  const isOpen = trail.value.length === 1 && isEditable(id, depth) && id !== "learning_rate";

  useLayoutEffect(() => {
    const frame = holder.current?.parentElement;
    if (!holder.current || !frame) return;
    const svg = frame.querySelector("svg")?.getBoundingClientRect();
    const box = frame.querySelector(`.numeral[data-q="${id}"]`)?.getBoundingClientRect();
    holder.current.hidden = !box;
    if (!box || !svg) return;
    const x = Math.max(48, Math.min(svg.width - 48, box.x + box.width / 2 - svg.x));
    holder.current.style.translate = `${x}px ${box.y + box.height / 2 - svg.y}px`;
    holder.current.dataset.side = x > svg.width / 2 ? "right" : "left";
  });

  const { l, k, column, what } = parse(id ?? "");
  const isInView = (layer: number, unit: number) =>
    unit >= trace.layers[layer].first &&
    unit < trace.layers[layer].first + trace.layers[layer].shown;
  if (!isOpen || !isInView(l, k) || (what === "weights" && !isInView(l - 1, column))) return null;
  // On a touch screen the keyboard would cover the explanation, so it waits for a second tap.
  return (
    <div class="in-place" ref={holder}>
      <ValueEntry
        key={id}
        id={id}
        value={numberAt(trace, parse(id))}
        trace={trace}
        focused={matchMedia("(hover: hover)").matches}
      />
    </div>
  );
}

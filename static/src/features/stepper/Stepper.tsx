import { useEffect } from "preact/hooks";
import { api } from "../../api/client";
import { isOffline } from "../../hosting/hosting";
import type { Moment } from "../../model/moment";
import { isOfEdge, parse } from "../../model/quantity";
import { language, t } from "../../preferences";
import { useSession } from "../../session/context";
import type { Work } from "../../session/stepper";
import { Switch } from "../../ui/controls";
import { quantityAt } from "../../ui/pointing";
import { useAnswer } from "../../ui/useAnswer";
import { makingIn, toggleBlank } from "../practice/making";
import { probeStep } from "./GradientCheck";
import { usePlayerKeys } from "./playerKeys";
import { SidePanel } from "./SidePanel";
import { Stage } from "./Stage";
import { Toolbar } from "./Toolbar";
import { Transport } from "./Transport";

export function Stepper({ moment, work }: { moment: Moment; work: Work }) {
  const session = useSession();
  const { stepper, player } = session;
  const explanation = useExplanation(moment, work);
  usePlayerKeys();
  useEffect(() => player.pause, []);

  /** A number in an explanation leads on from it; a number anywhere else starts afresh. */
  function ask(event: MouseEvent) {
    const [target, id, trail] = [event.target as Element, quantityAt(event), player.trail.value];
    const layer = target.closest("[data-layer]")?.getAttribute("data-layer");
    if (target.matches("input") || !(id || layer)) return;
    player.pause();
    if (!id) player.inspect([], Number(layer));
    else if (makingIn(session)) toggleBlank(session, id);
    else if (id !== trail.at(-1)) player.inspect(target.closest(".panel") ? [...trail, id] : [id]);
  }

  return (
    <>
      {!isOffline && <Toolbar work={work} />}
      {/* biome-ignore lint/a11y/useKeyWithClickEvents: the clicks come from buttons inside */}
      <main class="stepper" onClick={ask}>
        <Stage moment={moment} chain={explanation.failure ? null : explanation.answer?.chain} />
        <SidePanel moment={moment} work={work} explanation={explanation} />
      </main>
      <Transport
        moment={moment}
        atEnd={
          moment.trace.targets && !isOffline
            ? { label: t("ui.next_iteration"), act: stepper.nextIteration }
            : undefined
        }
      >
        <Switch
          label={t("ui.by")}
          value={work.lens.by}
          options={(["unit", "layer"] as const).map((by) => [by, t(`ui.by.${by}`)])}
          onChange={(by) => stepper.look({ by })}
        />
      </Transport>
    </>
  );
}

function useExplanation({ trace }: Moment, { experiment, lens }: Work) {
  const { stepper, player } = useSession();
  const [quantity, { sample, digits }] = [player.trail.value.at(-1), trace];

  // In a wide layer, the diagram's window moves to the unit that is asked about.
  useEffect(() => {
    const { what, l, k, column } = parse(quantity ?? "");
    const wanted = new Map([[l, k], ...(isOfEdge(what) ? [[l - 1, column] as const] : [])]);
    const firsts = trace.layers.map(({ first, shown }, layer) => {
      const unit = wanted.get(layer) ?? first;
      return unit < first || unit >= first + shown ? Math.max(0, unit - shown / 2) : first;
    });
    if (firsts.some((first, layer) => first !== trace.layers[layer].first))
      stepper.look({ first_units: firsts });
  }, [quantity]);

  const [{ notation, samples_as }, h] = [lens, probeStep.value];
  const options = { sample, digits, notation, samples_as, h, links: true };
  return useAnswer(quantity ? () => api.explain({ ...experiment, ...options, quantity }) : null, [
    ...[experiment, quantity, language.value],
    ...Object.values(options),
  ]);
}

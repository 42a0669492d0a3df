import { api } from "../../api/client";
import type { Moment } from "../../model/moment";
import type { Rule } from "../../model/types";
import { language, t } from "../../preferences";
import { presets } from "../../session/catalogue";
import { useSession } from "../../session/context";
import type { Work } from "../../session/stepper";
import { Findings, Note } from "../../ui/controls";
import { useSqueezeToFit } from "../../ui/fitting";
import { useIsInHall } from "../../ui/hall";
import { complain } from "../../ui/status";
import { Formulas } from "../../ui/Tex";
import { Failure, useAnswer } from "../../ui/useAnswer";
import { HALL_SQUEEZES } from "../stepper/Panel";
import { SamplePicker, Toolbar } from "../stepper/Toolbar";
import { RuleTable } from "./RuleTable";

export function Compare({ moment: { trace }, work }: { moment: Moment; work: Work }) {
  const { stepper, player, go } = useSession();
  const [{ sizes, sample, digits, samples_as }, [layer, unit] = []] = [
    trace,
    player.followed.value ?? undefined,
  ];
  const followed = layer < sizes.length - 1 && unit < sizes[layer] ? { layer, unit } : {};
  const asked = useAnswer(
    () => api.compare({ ...work.experiment, ...followed, sample, digits, samples_as }),
    [work.experiment, layer, unit, sample, digits, samples_as, language.value],
  );
  const compared = asked.failure ? null : asked.answer;
  const counters = presets.value.filter(({ group }) => group === "counter");
  const chosen = counters.find(({ id }) => id === work.preset && !work.isEdited);
  const findings =
    compared?.rules.flatMap(({ rule, findings }) =>
      findings.map(({ message }) => `${t(`rule.${rule as Rule}`)}: ${message}`),
    ) ?? [];
  const panel = useSqueezeToFit(useIsInHall() ? HALL_SQUEEZES : []);
  const stepUnder = (rule: Rule) => stepper.configure({ rule }).then(() => go("step"), complain);
  return (
    <>
      <Toolbar work={work} hasRules={false} />
      <main class="compare">
        <section class="card side-by-side">
          <div class="stage-bar">
            <h2>{t("ui.compare.title")}</h2>
            <SamplePicker trace={trace} />
          </div>
          <div class="chips">
            <span class="caption">{t("ui.example.counter")}</span>
            {counters.map((counter) => (
              <button
                type="button"
                key={counter.id}
                aria-pressed={counter === chosen}
                onClick={() => stepper.startPreset(counter)}
              >
                {counter.title}
              </button>
            ))}
          </div>
          {chosen && <Note>{chosen.description}</Note>}
          <Failure of={asked} />
          {compared && (
            <RuleTable
              comparison={compared}
              digits={digits}
              isStale={asked.isStale}
              onStep={stepUnder}
            />
          )}
          <p class="hint">{t("ui.compare.about")}</p>
          <Findings messages={findings} />
        </section>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
        <aside class="card panel" ref={panel} tabIndex={0} aria-label={t("ui.compare.path")}>
          <header>
            <h2>{t("ui.compare.path")}</h2>
            {compared && (
              <p class="sentence">{t("ui.compare.following", { unit: compared.unit_name })}</p>
            )}
          </header>
          <ol class="path" aria-busy={asked.isStale}>
            {compared?.path.map(({ rule, change, formula, matrices, numbers }, i) => (
              <li key={rule}>
                <span class="count">{i + 1}</span>
                <b>{t(`rule.${rule as Rule}`)}</b>
                <p>{change}</p>
                <Formulas lines={[`${formula} \\qquad\\allowbreak {${matrices}}`, numbers]} />
              </li>
            ))}
          </ol>
        </aside>
      </main>
    </>
  );
}

import type { Moment } from "../../model/moment";
import type { Rule } from "../../model/types";
import { t } from "../../state/preferences";
import { comparison } from "../../state/questions";
import { go } from "../../state/route";
import { openPreset, presets } from "../../state/startup";
import { complain } from "../../state/status";
import { configure, look, type Work } from "../../state/workspace";
import { Note } from "../common/controls";
import { Formulas } from "../common/Tex";
import { useKeys } from "../stepper/keys";
import { HISTORY_KEYS } from "../stepper/Stepper";
import { SamplePicker, Toolbar } from "../stepper/Toolbar";
import { RuleTable } from "./RuleTable";

const MOST_FINDINGS = 3;

export function Compare({ moment, work }: { moment: Moment; work: Work }) {
  useKeys(HISTORY_KEYS);
  const compared = comparison.value;
  const counters = presets.value.filter(({ group }) => group === "counter");
  const chosen = counters.find(({ id }) => id === work.preset && !work.isEdited);
  const findings =
    compared?.rules.flatMap(({ rule, findings }) =>
      findings.map(({ message }) => `${t(`rule.${rule as Rule}`)}: ${message}`),
    ) ?? [];
  const stepUnder = (rule: Rule) => configure({ rule }).then(() => go("step"));
  return (
    <>
      <Toolbar work={work} hasRules={false} />
      <main class="compare">
        <section class="card side-by-side">
          <div class="stage-bar">
            <h2>{t("ui.compare.title")}</h2>
            <SamplePicker {...moment.trace} onChange={(sample) => look({ sample })} />
          </div>
          <div class="chips">
            <span class="caption">{t("ui.example.counter")}</span>
            {counters.map(({ id, title }) => (
              <button
                type="button"
                key={id}
                aria-pressed={id === chosen?.id}
                onClick={() => openPreset(id).catch(complain)}
              >
                {title}
              </button>
            ))}
          </div>
          {chosen && <Note>{chosen.description}</Note>}
          {compared && <RuleTable comparison={compared} onStep={stepUnder} />}
          <p class="hint">{t("ui.compare.about")}</p>
          {findings.slice(0, MOST_FINDINGS).map((text) => (
            <Note key={text} icon="alert">
              {text}
            </Note>
          ))}
          {findings.length > MOST_FINDINGS && (
            <p class="hint">{t("ui.more_findings", { count: findings.length - MOST_FINDINGS })}</p>
          )}
        </section>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
        <aside class="card panel" tabIndex={0} aria-label={t("ui.compare.path")}>
          <header>
            <h2>{t("ui.compare.path")}</h2>
            {compared && (
              <p class="sentence">{t("ui.compare.following", { unit: compared.unit_name })}</p>
            )}
          </header>
          <ol class="path">
            {compared?.path.map(({ rule, change, formula, matrices, numbers }) => (
              <li key={rule}>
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

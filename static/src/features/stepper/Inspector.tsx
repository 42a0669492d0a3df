import { formatNumber, formatSigned, toneOf } from "../../model/format";
import { scaleOf } from "../../model/maths";
import type { Moment } from "../../model/moment";
import { isEditable, isOfBias, parse } from "../../model/quantity";
import type { Explanation, Schemas } from "../../model/types";
import { t } from "../../preferences";
import { useSession } from "../../session/context";
import { ActivationPlot, LossPlot } from "../../ui/CurvePlot";
import { capitalised, unitName } from "../../ui/names";
import { Formulas, Tex } from "../../ui/Tex";
import { Derivation } from "./Derivation";
import { Check } from "./GradientCheck";
import { TrailBar } from "./Panel";
import { InTableUnits } from "./TableRow";
import { ValueEntry } from "./ValueEntry";

const MOST_PARTS = 16;

const precise =
  ({ trace }: Moment) =>
  (value: number | null) =>
    formatNumber(value ?? NaN, trace.digits, 6);

export function Inspector({ explained, moment }: { explained: Explanation; moment: Moment }) {
  const { quantity, value, chain, check } = explained;
  const precisely = precise(moment);
  const isSetting = !quantity.includes(":");
  return (
    <>
      <header>
        <TrailBar title={explained.name} />
        <div class="headline">
          <Tex source={`${explained.symbol} =`} />
          {isEditable(quantity, moment.depth) && !isSetting ? (
            <ValueEntry key={quantity} id={quantity} value={value ?? NaN} trace={moment.trace} />
          ) : (
            <b>{precisely(value)}</b>
          )}
        </div>
        <p class="sentence">{explained.sentence}</p>
      </header>
      <InTableUnits moment={moment} explained={explained} />
      <Derivation explained={explained} digits={moment.trace.digits} />
      {chain && <Chain chain={chain} moment={moment} />}
      {explained.loss_curve && (
        <LossPlot curve={explained.loss_curve} axis={isOfBias(parse(quantity).what) ? "b" : "w"} />
      )}
      {explained.activation_curve && <ActivationPlot curve={explained.activation_curve} />}
      {check && <Check check={check} digits={moment.trace.digits} />}
    </>
  );
}

function Chain({ chain, moment }: { chain: Schemas["Chain"]; moment: Moment }) {
  const [{ trace, depth }, { look }, precisely] = [moment, useSession().stepper, precise(moment)];
  const { l } = parse(chain.quantity);
  const route = (units: number[]) =>
    units.map((k, i) => (depth - l > 1 ? k + 1 : unitName(trace, l + i, k))).join(" → ");
  const first = Math.max(0, Math.min(trace.sample - MOST_PARTS / 2, trace.samples - MOST_PARTS));
  return (
    <>
      <div>
        <Formulas
          title={t(chain.is_gradient ? "ui.chain" : "ui.chain.direction")}
          lines={[chain.formula, chain.numbers]}
        />
        <div class="rows factors">
          {chain.factors.map(({ symbol, value, meaning, quantity }) => (
            <button type="button" key={symbol} data-q={quantity ?? undefined} disabled={!quantity}>
              <Tex source={symbol} />
              <span>{meaning}</span>
              <b>{precisely(value)}</b>
            </button>
          ))}
        </div>
      </div>
      {l < depth && (
        <div class="rows">
          <h3>{t("ui.paths")}</h3>
          {chain.paths.map(({ units, value }) => (
            <p key={`${units}`}>
              <span>{capitalised(route(units))}</span>
              <b>{precisely(value)}</b>
            </p>
          ))}
          {chain.other_paths !== null && (
            <p>
              <span>{t("ui.other_paths")}</span>
              <b>{precisely(chain.other_paths)}</b>
            </p>
          )}
          <p class="total">
            <span>{t("ui.sum")}</span>
            <b>{precisely(chain.product)}</b>
          </p>
        </div>
      )}
      {trace.samples > 1 && (
        <div class="rows">
          <h3>{t("ui.parts")}</h3>
          {chain.parts.slice(first, first + MOST_PARTS).map((part, i) => (
            <button
              type="button"
              key={i}
              aria-pressed={first + i === trace.sample}
              onClick={() => look({ sample: first + i })}
            >
              <span>{t("ui.sample_number", { sample: first + i + 1 })}</span>
              <i class={`bar ${toneOf(part)}`} style={{ "--size": part / scaleOf(chain.parts) }} />
              <b>{formatSigned(part, trace.digits + 1)}</b>
            </button>
          ))}
          <p class="total">
            <span>
              {trace.reduction === "sum" ? t("ui.sum") : t("ui.mean", { count: trace.samples })}
            </span>
            <b>{precisely(chain.value)}</b>
          </p>
        </div>
      )}
    </>
  );
}

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { formatNumber, formatSigned, toneOf } from "../../model/format";
import { range, scaleOf } from "../../model/maths";
import type { Comparison, Rule, Schemas } from "../../model/types";
import { t } from "../../preferences";
import { usePlayer } from "../../session/context";
import { WINDOW } from "../../session/stepper";
import { Icon } from "../../ui/Icon";
import { capitalised, layerTitle, unitName } from "../../ui/names";

type Compared = Schemas["ComparedRule"];

export function RuleTable({
  comparison,
  digits,
  isStale,
  onStep,
}: {
  comparison: Comparison;
  digits: number;
  isStale: boolean;
  onStep(rule: Rule): void;
}) {
  const { rules, sizes, loss } = comparison;
  const places =
    [3, 4, 5, 6, 8].find(
      (count) =>
        count >= digits &&
        rules.every(
          (rule) => formatNumber(rule.loss_after ?? 0, count) !== formatNumber(loss, count),
        ),
    ) ?? digits;
  return (
    <table class="rule-table" aria-busy={isStale}>
      <thead>
        <tr>
          <td />
          {rules.map(({ rule, refusal }) => (
            <th key={rule} scope="col">
              <button
                type="button"
                class="link"
                title={t("ui.compare.step")}
                onClick={() => onStep(rule as Rule)}
              >
                {t(`rule.${rule as Rule}`)}
              </button>
              {refusal && <small>{refusal}</small>}
            </th>
          ))}
        </tr>
      </thead>
      <tbody class="summary">
        <Row rules={rules} title={t("ui.compare.angle")}>
          {(rule) => <Angle degrees={rule.angle} />}
        </Row>
        <Row rules={rules} title={t("ui.compare.wrong")}>
          {(rule) => rule.layers.slice(1).flatMap((layer) => layer.wrong_signs).length}
        </Row>
        <Row rules={rules} title={t("ui.compare.loss", { loss: formatNumber(loss, places) })}>
          {({ loss_after }) =>
            `${formatNumber(loss_after ?? 0, places)} ${loss_after === loss ? "" : (loss_after ?? 0) < loss ? "↓" : "↑"}`
          }
        </Row>
      </tbody>
      {[...range(sizes.length - 1).toReversed(), sizes.length - 1].map((l) => (
        <LayerRows key={l} comparison={comparison} l={l} digits={digits} />
      ))}
    </table>
  );
}

function Row({
  rules,
  title,
  look,
  children,
}: {
  rules: Compared[];
  title: ComponentChildren;
  look?: string;
  children(rule: Compared): ComponentChildren;
}) {
  return (
    <tr class={look}>
      <th scope="row">{title}</th>
      {rules.map((rule) => (
        <td key={rule.rule}>{rule.refusal ? "–" : children(rule)}</td>
      ))}
    </tr>
  );
}

function LayerRows({
  comparison: { rules, sizes, layer, unit, unit_names },
  l,
  digits,
}: {
  comparison: Comparison;
  l: number;
  digits: number;
}) {
  const { followed } = usePlayer();
  const [isWhole, setWhole] = useState(false);
  const depth = sizes.length - 1;
  const scale = scaleOf(rules.flatMap((rule) => rule.layers[l]?.error ?? []));
  const shown = isWhole ? sizes[l] : Math.min(sizes[l], WINDOW);
  return (
    <tbody>
      <tr class="group">
        <th colSpan={rules.length + 1} scope="rowgroup">
          {t("ui.compare.errors", { layer: layerTitle(l, depth) })}{" "}
          {l === depth && <small>{t("ui.compare.same")}</small>}
        </th>
      </tr>
      {range(shown).map((k) => {
        const name = capitalised(unitName({ unit_names }, l, k));
        const isFollowed = l === layer && k === unit;
        const follow = (
          <button
            type="button"
            class="link"
            aria-pressed={isFollowed}
            onClick={() => (followed.value = [l, k])}
          >
            {name}
          </button>
        );
        return (
          <Row
            key={k}
            rules={rules}
            title={l < depth ? follow : name}
            look={isFollowed ? "followed" : ""}
          >
            {({ layers }) => (
              <span class="error">
                <i
                  class={`bar ${toneOf(layers[l].error[k])}`}
                  style={{ "--size": layers[l].error[k] / scale }}
                />
                <b class={toneOf(layers[l].error[k])}>{formatSigned(layers[l].error[k], digits)}</b>
                {layers[l].wrong_signs.includes(k) && (
                  <span class="wrong">
                    <Icon name="alert" />
                    {t("ui.compare.wrong_sign")}
                  </span>
                )}
              </span>
            )}
          </Row>
        );
      })}
      {shown < sizes[l] && (
        <tr>
          <td colSpan={rules.length + 1}>
            <button type="button" class="link" onClick={() => setWhole(true)}>
              {t("ui.compare.all", { count: sizes[l] })}
            </button>
          </td>
        </tr>
      )}
      <Row rules={rules} title={t("ui.sum")} look="total">
        {({ layers }) => formatSigned(layers[l].total, digits)}
      </Row>
      {l > 0 && l < depth && (
        <Row rules={rules} title={t("ui.compare.update")} look="quiet">
          {({
            layers: {
              [l]: { angle, size_ratio },
            },
          }) =>
            angle === null || size_ratio === null
              ? "–"
              : t("ui.compare.against", {
                  angle: formatNumber(angle, 1),
                  times: formatNumber(size_ratio, 1),
                })
          }
        </Row>
      )}
    </tbody>
  );
}

/** The gradient's direction in grey, and the rule's beside it. */
function Angle({ degrees }: { degrees: number | null }) {
  if (degrees === null) return <span title={t("ui.compare.no_angle")}>–</span>;
  return (
    <span class="angle">
      <svg viewBox="-24 -24 48 29" aria-hidden="true">
        <path class="dial" d="M-21 0A21 21 0 0 1 21 0H0" />
        <path d="M0 0h21m-5 -4l5 4l-5 4" transform={`rotate(${-degrees})`} />
      </svg>
      {formatNumber(degrees, 1)}°
    </span>
  );
}

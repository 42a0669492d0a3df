import { formatNumber } from "../../model/format";
import type { Explanation } from "../../model/types";
import { t } from "../../preferences";
import { Formulas, Tex } from "../../ui/Tex";

/** How a number was made, and a button for each of its terms. */
export function Derivation({
  explained: { formula, numbers, terms },
  digits,
}: {
  explained: Pick<Explanation, "formula" | "numbers" | "terms">;
  digits: number;
}) {
  return (
    <>
      {formula && <Formulas title={t("ui.how")} lines={[formula, numbers]} />}
      {terms.length > 0 && (
        <ul class="terms" aria-label={t("ui.terms")}>
          {terms.map((term) => (
            <li key={term.quantity}>
              <button type="button" data-q={term.quantity} title={term.name}>
                <Tex source={term.symbol} /> {formatNumber(term.value ?? NaN, digits)}
              </button>
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

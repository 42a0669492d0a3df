import type { Notation } from "../model/types";
import { t, usualNotation } from "../preferences";
import { Select } from "./controls";

export function NotationChoice({
  value,
  onChange,
}: {
  value: Notation;
  onChange(chosen: Notation): void;
}) {
  const { notation, samples_as } = value;
  return (
    <>
      <Select
        label={t("ui.notation.gradient")}
        value={notation}
        options={(["da", "delta", "partial", "error"] as const).map((name) => [
          name,
          t(`ui.notation.${name}`),
        ])}
        onChange={(name) => onChange({ notation: name, samples_as })}
      />
      <Select
        label={t("ui.samples_as")}
        value={samples_as}
        options={(["columns", "rows"] as const).map((way) => [way, t(`ui.samples_as.${way}`)])}
        onChange={(way) => onChange({ notation, samples_as: way })}
      />
    </>
  );
}

export const UsualNotationChoice = () => (
  <NotationChoice
    value={usualNotation.value}
    onChange={(chosen) => (usualNotation.value = chosen)}
  />
);

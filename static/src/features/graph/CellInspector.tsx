/** One number of a program: how it was made, its neighbours, and what a nudge does. */
import { useState } from "preact/hooks";
import { Refusal } from "../../api/transport";
import { formatNumber, formatSigned, toneOf } from "../../model/format";
import { cellId, parseCell } from "../../model/graph/moment";
import { cellText } from "../../model/graph/shapes";
import type { Schemas } from "../../model/types";
import { t } from "../../preferences";
import { usePlayer, useSession } from "../../session/context";
import { Note } from "../../ui/controls";
import { Entry } from "../../ui/Entry";
import { complain } from "../../ui/status";
import { Tex } from "../../ui/Tex";
import { Derivation } from "../stepper/Derivation";
import { Check } from "../stepper/GradientCheck";
import { TrailBar } from "../stepper/Panel";

type Explained = Schemas["CellExplanation"];

export function CellInspector({
  explained,
  digits,
  isStale,
}: {
  explained: Explained;
  digits: number;
  isStale: boolean;
}) {
  const [{ quantity, name, value, group, check }, { edit, enter }] = [
    explained,
    useSession().graph,
  ];
  const { what, node, indices } = parseCell(quantity);
  const twin = [what === "value" ? "gradient" : "value", node, ...indices].join(":");
  return (
    <>
      <header>
        <TrailBar title={name} />
        <div class="headline">
          <Tex source={`${explained.symbol} =`} />
          {explained.is_editable ? (
            <Entry
              key={quantity}
              label={name}
              text={formatNumber(value ?? NaN, 6)}
              submit={(text) => edit(quantity, text)}
              focused={
                what === "value" && !explained.around && matchMedia("(hover: hover)").matches
              }
            />
          ) : (
            <b>{formatNumber(value ?? NaN, digits, 6)}</b>
          )}
        </div>
        <p class="sentence">{explained.sentence}</p>
      </header>
      <Derivation explained={explained} digits={digits} />
      {explained.around && <Around explained={explained} digits={digits} />}
      <div class="controls">
        <button type="button" class="link" data-q={twin}>
          {t(`ui.graph.other.${what}`)}
        </button>
        {group !== null && (
          <button type="button" class="link" onClick={() => enter(group)}>
            {t("ui.graph.show_node")}
          </button>
        )}
      </div>
      {explained.nudges.length > 0 && (
        <Nudges key={quantity} explained={explained} digits={digits} isStale={isStale} />
      )}
      {check && <Check check={check} digits={digits} />}
    </>
  );
}

function Around({
  explained: { around, quantity, shape },
  digits,
}: {
  explained: Explained;
  digits: number;
}) {
  const [{ rows, columns, cells }, { what, node, indices }] = [
    around as Schemas["Grid"],
    parseCell(quantity),
  ];
  const { trail, inspect } = usePlayer();
  async function goTo(text: string) {
    const wanted = (text.normalize("NFKC").match(/-?[\d.]+/g) ?? []).map(Number);
    if (
      wanted.length !== shape.length ||
      wanted.some((at, i) => !Number.isInteger(at) || at < 0 || at >= shape[i])
    )
      throw new Refusal(t("refusal.cell_outside", { shape: shape.join("×") }), "cell_outside");
    inspect(trail.value.with(-1, [what, node, ...wanted].join(":")));
  }
  const label = t("ui.graph.cell_of", { shape: shape.join("×") });
  return (
    <div class="around">
      <div class="counter">
        <h3>{label}</h3>
        <Entry label={label} text={indices.join(", ")} submit={goTo} />
      </div>
      <div style={{ gridTemplateColumns: `repeat(${columns.length}, auto)` }}>
        {rows.flatMap((row, r) =>
          columns.map((column, c) => {
            const id = cellId(what, node, shape, row, column);
            return (
              <button
                type="button"
                key={id}
                class={`number ${toneOf(cells[r][c] ?? 0)}`}
                data-q={id}
                aria-pressed={id === quantity}
              >
                {cellText(cells[r][c], digits)}
              </button>
            );
          }),
        )}
      </div>
    </div>
  );
}

function Nudges({
  explained,
  digits,
  isStale,
}: {
  explained: Explained;
  digits: number;
  isStale: boolean;
}) {
  const { edit, drawing } = useSession().graph;
  const [made, setMade] = useState<Schemas["Nudge"] | null>(null);
  const [{ quantity, value, nudges }, output] = [explained, drawing.value?.output ?? ""];
  const canMove = explained.is_editable && quantity.startsWith("value");
  const signed = (number: number) => formatSigned(Number(number.toPrecision(10)), digits + 2);
  const apply = (nudge: Schemas["Nudge"]) =>
    edit(quantity, Number(((value ?? 0) + nudge.h).toPrecision(15))).then(
      () => setMade(nudge),
      complain,
    );
  return (
    <div class="table nudges">
      <table>
        <thead>
          <tr>
            <th>{t("ui.graph.nudge")}</th>
            <th>{t("ui.graph.nudge.moved", { output })}</th>
            <th>{t("ui.graph.nudge.predicted")}</th>
          </tr>
        </thead>
        <tbody>
          {nudges.map((nudge) => (
            <tr key={nudge.h}>
              <th>
                {canMove ? (
                  <button
                    type="button"
                    data-repeats
                    disabled={isStale}
                    onClick={() => apply(nudge)}
                  >
                    +{nudge.h}
                  </button>
                ) : (
                  `+${nudge.h}`
                )}
              </th>
              <td>{signed(nudge.moved)}</td>
              <td>{signed(nudge.predicted)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {made && (
        <Note>
          {t("ui.graph.nudge.made", {
            output,
            moved: signed(made.moved),
            predicted: signed(made.predicted),
          })}
        </Note>
      )}
    </div>
  );
}

import type { Signal } from "@preact/signals";
import { api } from "../../api/client";
import { Refusal } from "../../api/transport";
import { formatNumber } from "../../model/format";
import { range } from "../../model/maths";
import type { Schemas } from "../../model/types";
import { language, t } from "../../preferences";
import type { Session } from "../../session/session";
import { Note } from "../../ui/controls";
import { Entry, wholeNumber } from "../../ui/Entry";
import { Formulas, Tex } from "../../ui/Tex";
import { Failure, useAnswer } from "../../ui/useAnswer";
import type { ToolSettings } from "./scene";

const [MOST_SIZES, LARGEST] = [65, 1e6];

function sizeIn(text: string): number {
  if (wholeNumber(text, 1) > LARGEST) throw new Refusal(t("ui.shapes.help"), "too_large");
  return wholeNumber(text, 1);
}

function sizesIn(text: string): number[] {
  const sizes = text.trim().split(/[-–\s,x×]+/);
  if (sizes.length < 2 || sizes.length > MOST_SIZES)
    throw new Refusal(t("ui.shapes.help"), "sizes");
  return sizes.map(sizeIn);
}

interface Props {
  settings: Signal<ToolSettings>;
}

export function ShapesTool({ settings }: Props) {
  const { sizes, samples } = settings.value.shapes;
  const calculate = (shapes: ToolSettings["shapes"]) =>
    (settings.value = { ...settings.value, shapes });
  const asked = useAnswer(() => api.shapes({ sizes, samples }), [sizes, samples]);
  const shapes = asked.failure ? null : asked.answer;
  const shape = (pair: number[]) => pair.join("×");
  return (
    <main class="card tool">
      <div class="controls">
        <div class="field sizes">
          <span>{t("ui.shapes.sizes")}</span>
          <Entry
            label={t("ui.shapes.sizes")}
            text={sizes.join("-")}
            submit={async (text) => calculate({ samples, sizes: sizesIn(text) })}
          />
        </div>
        <div class="field">
          <span>{t("ui.shapes.samples")}</span>
          <Entry
            label={t("ui.shapes.samples")}
            text={`${samples}`}
            submit={async (text) => calculate({ sizes, samples: sizeIn(text) })}
          />
        </div>
      </div>
      <Failure of={asked} />
      <div class="table" aria-busy={asked.isStale}>
        <table>
          <thead>
            <tr>
              <th>{t("ui.shapes.layer")}</th>
              {["Z^{[l]}", "=\\; W^{[l]}", "\\cdot\\; A^{[l-1]}", "+\\; b^{[l]}"].map((symbol) => (
                <th key={symbol}>
                  <Tex source={symbol} />
                </th>
              ))}
              <th>{t("ui.shapes.parameters")}</th>
            </tr>
          </thead>
          <tbody>
            {shapes?.layers.map(({ values, weights, inputs, biases, parameters }, l) => (
              <tr key={l}>
                <th>{l + 1}</th>
                {[values, weights, inputs, biases].map((pair, i) => (
                  <td key={i}>{shape(pair)}</td>
                ))}
                <td>{parameters.toLocaleString("en")}</td>
              </tr>
            ))}
            <tr>
              <th colSpan={5}>{t("ui.sum")}</th>
              <td>
                <b>{shapes?.parameters.toLocaleString("en")}</b>
              </td>
            </tr>
          </tbody>
        </table>
      </div>
      <p class="hint">{t("ui.shapes.same")}</p>
    </main>
  );
}

export function Collapse({ session }: { session: Session }) {
  const experiment = session.stepper.work.value?.experiment;
  const asked = useAnswer(experiment ? () => api.collapse(experiment) : null, [
    experiment,
    language.value,
  ]);
  if (asked.failure || !asked.answer) return <Failure of={asked} />;
  return (
    <div class="collapse" aria-busy={asked.isStale}>
      <Formulas lines={asked.answer.lines} />
      <Note>{asked.answer.message}</Note>
    </div>
  );
}

const useDepth = ({ depth }: ToolSettings) => useAnswer(() => api.depth(depth), [depth]);

function DepthSlider({ label, settings }: Props & { label: string }) {
  return (
    <label class="field">
      <b>{label}</b>
      <input
        type="range"
        min={1}
        max={6}
        value={settings.value.depth.depth}
        onInput={({ currentTarget }) =>
          (settings.value = { ...settings.value, depth: { depth: currentTarget.valueAsNumber } })
        }
      />
    </label>
  );
}

export function TentTool({ settings }: Props) {
  const asked = useDepth(settings.value);
  const figures = asked.answer;
  if (!figures || asked.failure)
    return (
      <main class="card tool">
        <Failure of={asked} />
      </main>
    );
  const { outputs, units, pieces, shallow_units } = figures;
  return (
    <main class="card tool">
      <DepthSlider settings={settings} label={t("ui.tent.layers", { count: units / 2 })} />
      <svg
        viewBox="-20 -10 640 290"
        role="img"
        aria-label={t("ui.tent.figures", { units, pieces, shallow: shallow_units })}
      >
        <path class="faint" d="M0 0V250H600" />
        <polyline
          points={outputs
            .map((y, i) => `${(600 * i) / (outputs.length - 1)},${250 * (1 - y)}`)
            .join(" ")}
        />
        <text x="-10" y="5">
          1
        </text>
        <text x="-10" y="266">
          0
        </text>
        <text x="300" y="270">
          x
        </text>
        <text x="600" y="270">
          1
        </text>
      </svg>
      <Note>{t("ui.tent.figures", { units, pieces, shallow: shallow_units })}</Note>
    </main>
  );
}

export function ParityTool({ settings }: Props) {
  const asked = useDepth(settings.value);
  const figures = asked.answer;
  if (!figures || asked.failure)
    return (
      <main class="card tool">
        <Failure of={asked} />
      </main>
    );
  const levels = Math.log2(figures.bits);
  return (
    <main class="card tool">
      <DepthSlider settings={settings} label={t("ui.parity.bits", { count: figures.bits })} />
      <Gates
        label={t("ui.parity.tree", { count: figures.tree_gates })}
        rows={range(levels + 1).map((level) => 2 ** level)}
      />
      <Gates
        label={t("ui.parity.flat", { count: gateCount(figures) })}
        rows={[1, figures.two_level_gates - 1]}
        isFlat
      />
    </main>
  );
}

const MOST_GATES_DRAWN = 128;

const gateCount = ({ two_level_gates: count }: Schemas["Depth"]) =>
  count < 1e15 ? count.toLocaleString("en") : formatNumber(count);

/** From the last gate at the top, down. A tree's lowest row is its bits. */
function Gates({
  label,
  rows,
  isFlat = false,
}: {
  label: string;
  rows: number[];
  isFlat?: boolean;
}) {
  const counts = rows.map((count) => Math.min(count, MOST_GATES_DRAWN));
  const at = (row: number, i: number) => [
    (600 * (i + 0.5)) / counts[row],
    12 + (96 * row) / (rows.length - 1),
  ];
  return (
    <figure>
      <figcaption>
        <b>{label}</b>
        {rows[1] > MOST_GATES_DRAWN && ` ${t("ui.parity.drawn", { count: MOST_GATES_DRAWN })}`}
      </figcaption>
      <svg viewBox="0 0 600 120" aria-hidden="true">
        {counts.map(
          (count, row) =>
            row > 0 && (
              <path
                key={row}
                class="faint"
                d={range(count)
                  .map(
                    (i) =>
                      `M${at(row, i)}L${at(row - 1, Math.floor((i * counts[row - 1]) / count))}`,
                  )
                  .join("")}
              />
            ),
        )}
        {counts.flatMap((count, row) =>
          range(count).map((i) => (
            <circle
              key={`${row} ${i}`}
              class={isFlat || row < rows.length - 1 ? "gate" : "faint"}
              cx={at(row, i)[0]}
              cy={at(row, i)[1]}
              r={Math.min(7, 240 / count)}
            />
          )),
        )}
      </svg>
    </figure>
  );
}

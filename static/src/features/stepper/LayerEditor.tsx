import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { gridOf } from "../../model/matrix";
import type { Moment } from "../../model/moment";
import { idOf, numberAt } from "../../model/quantity";
import { recipeOf } from "../../model/run";
import type { Activation, Edit, Experiment, Schemas, Trace } from "../../model/types";
import { t } from "../../preferences";
import { choices } from "../../session/catalogue";
import { useSession } from "../../session/context";
import { IconButton, Select } from "../../ui/controls";
import { Entry, wholeNumber } from "../../ui/Entry";
import { focusOn, reveal } from "../../ui/reveal";
import { complain, describe } from "../../ui/status";
import { ValueEntry } from "./ValueEntry";

/** One layer's size, activation and numbers. Layer 0 holds the data. */
export function LayerEditor({ moment, l }: { moment: Moment; l: number }) {
  const [{ trace, depth }, { edit, work }] = [moment, useSession().stepper];
  const data = work.value?.experiment.data;
  const count = data && "inputs" in data ? data.inputs.length : 0;
  const change = (wanted: Parameters<typeof edit>[0]) => edit(wanted).catch(complain);
  const grown =
    (by: number) =>
    (present: Experiment): Edit => ({
      action: "resize",
      layer: l,
      units: Math.max(1, recipeOf(present).sizes[l] + by),
    });
  const activations = choices.value?.[l === depth ? "activations" : "hidden_activations"] ?? [];
  const sizeLabel = t(l ? "ui.edit.units" : "ui.edit.inputs");
  return (
    <>
      <div class="controls">
        <div class="field">
          <span>{sizeLabel}</span>
          <div class="counter">
            <IconButton
              repeats
              icon="minus"
              label={t("ui.edit.fewer")}
              disabled={trace.sizes[l] === 1}
              onClick={() => change(grown(-1))}
            />
            <Entry
              label={sizeLabel}
              text={`${trace.sizes[l]}`}
              submit={async (text) =>
                edit({ action: "resize", layer: l, units: wholeNumber(text, 1) })
              }
            />
            <IconButton
              repeats
              icon="plus"
              label={t("ui.edit.more")}
              onClick={() => change(grown(1))}
            />
          </div>
        </div>
        {l > 0 && (
          <Select
            label={t("ui.edit.activation")}
            value={trace.layers[l].activation as Activation}
            options={activations.map((name) => [name, t(`activation.${name}`)])}
            onChange={(name) => change({ action: "activation", layer: l, name })}
          />
        )}
      </div>
      <div class="grids">
        {l === 0 && <Grid moment={moment} l={0} what="inputs" />}
        {l > 0 && <Grid moment={moment} l={l} what="weights" />}
        {l > 0 && <Grid moment={moment} l={l} what="biases" />}
        {(l === 0 || l === depth) && trace.targets && (
          <Grid moment={moment} l={depth} what="targets" />
        )}
      </div>
      {l === 0 && trace.samples < count && (
        <p class="hint">{t("ui.edit.batch", { count: trace.samples, all: count })}</p>
      )}
      <div class="controls">
        {l === 0 && (
          <button type="button" data-repeats onClick={() => change({ action: "add_sample" })}>
            {t("ui.edit.add_sample")}
          </button>
        )}
        {l === 0 && count > 1 && (
          <button
            type="button"
            onClick={() => change({ action: "remove_sample", sample: trace.sample })}
          >
            {t("ui.edit.remove_sample", { sample: trace.sample + 1 })}
          </button>
        )}
        <button
          type="button"
          onClick={() => change({ action: "add_layer", layer: Math.min(l + 1, depth) })}
        >
          {t(l === depth ? "ui.edit.add_before" : "ui.edit.add_after")}
        </button>
        {l > 0 && l < depth && (
          <button type="button" onClick={() => change({ action: "remove_layer", layer: l })}>
            {t("ui.edit.remove_layer")}
          </button>
        )}
      </div>
    </>
  );
}

type What = Schemas["Paste"]["what"];

function Grid({ moment: { trace }, l, what }: { moment: Moment; l: number; what: What }) {
  const [isPasting, setPasting] = useState(false);
  const isData = what === "inputs" || what === "targets";
  const isTurned = isData || trace.samples_as === "rows";
  const units = (end: "from" | "to", unit: number) => t(`ui.edit.${end}`, { unit: unit + 1 });
  const ofSource = (j: number) => (what === "biases" ? "b" : units("from", j));
  const { rows, columns, at } = gridOf(trace, {
    what: what === "inputs" ? "a" : what,
    layer: l,
    transposed: isTurned,
  });
  return (
    <section class="grid">
      <h3>
        {t(`ui.edit.${what}.grid`)}
        <button
          type="button"
          class="link"
          aria-expanded={isPasting}
          aria-label={`${t("ui.edit.paste")}: ${t(`ui.edit.${what}.grid`)}`}
          onClick={() => setPasting(!isPasting)}
        >
          {t("ui.edit.paste")}
        </button>
      </h3>
      {isPasting && <PasteBox l={l} what={what} trace={trace} onDone={() => setPasting(false)} />}
      <div class="cells" style={{ gridTemplateColumns: `auto repeat(${columns.length}, 5.4em)` }}>
        <span />
        {columns.map((column) => (
          <small key={column}>
            {isData
              ? `${what === "inputs" ? "x" : "y"}${column + 1}`
              : isTurned
                ? units("to", column)
                : ofSource(column)}
          </small>
        ))}
        {rows.flatMap((row) => [
          <small key={row}>
            {isData
              ? t("ui.sample_number", { sample: row + 1 })
              : isTurned
                ? ofSource(row)
                : units("to", row)}
          </small>,
          ...columns.map((column) => {
            const id = idOf(trace, at(row, column));
            return (
              <ValueEntry key={id} id={id} value={numberAt(trace, at(row, column))} trace={trace} />
            );
          }),
        ])}
      </div>
    </section>
  );
}

function PasteBox({
  l,
  what,
  trace: { samples_as },
  onDone,
}: {
  l: number;
  what: What;
  trace: Trace;
  onDone(): void;
}) {
  const { edit } = useSession().stepper;
  const [text, setText] = useState("");
  const [problem, setProblem] = useState("");
  const use = () =>
    edit({ action: "paste", what, layer: l, text, samples_as }).then(onDone, (error) =>
      setProblem(describe(error)),
    );
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    focusOn(field.current);
    reveal(field.current?.parentElement);
  }, []);
  return (
    <div class="paste">
      <textarea
        ref={field}
        rows={4}
        aria-label={t("ui.edit.paste")}
        aria-invalid={!!problem}
        placeholder={t("ui.edit.paste.hint")}
        value={text}
        onInput={({ currentTarget }) => {
          setText(currentTarget.value);
          setProblem("");
        }}
      />
      {problem && (
        <p class="problem" role="alert">
          {problem}
        </p>
      )}
      <button type="button" onClick={use}>
        {t("ui.edit.paste.use")}
      </button>
    </div>
  );
}

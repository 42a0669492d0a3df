/** What the server is asked about the experiment in view. */
import { computed, effect, signal } from "@preact/signals";
import { api } from "../api/client";
import { isOfEdge, parse } from "../model/quantity";
import { answerTo } from "./answers";
import { trace } from "./player";
import { trail } from "./pointer";
import { digits, language } from "./preferences";
import { inView } from "./route";
import { lens, look, work } from "./workspace";

const experiment = computed(() => work.value?.experiment);
const sample = computed(() => lens.value.sample);
const asked = computed(() => trail.value.at(-1));

export const explanation = answerTo(() =>
  experiment.value && asked.value
    ? api.explain(language.value, {
        ...experiment.value,
        quantity: asked.value,
        sample: sample.value,
        digits: digits.value,
        links: true,
      })
    : null,
);

export const isChecking = signal(false);
export const gradientCheck = answerTo(() =>
  experiment.value && isChecking.value ? api.check(language.value, experiment.value) : null,
);

/** The unit whose error the comparison follows from rule to rule. */
export const followed = signal<{ layer: number; unit: number } | null>(null);

export const comparison = answerTo(() => {
  if (inView.value !== "compare" || !experiment.value || !trace.value) return null;
  const [unit, { sizes }] = [followed.value, trace.value];
  const exists = unit && unit.layer < sizes.length - 1 && unit.unit < sizes[unit.layer];
  return api.compare(language.value, {
    ...experiment.value,
    ...(exists ? unit : {}),
    sample: sample.value,
    digits: digits.value,
  });
});

// In a wide layer, the diagram's window moves to the unit that is asked about.
effect(() => {
  const { what, l, k, column } = parse(asked.value ?? "");
  const wanted = new Map([[l, k], ...(isOfEdge(what) ? [[l - 1, column] as const] : [])]);
  const layers = trace.peek()?.layers ?? [];
  const firsts = layers.map(({ first, shown }, layer) => {
    const unit = wanted.get(layer) ?? first;
    return unit < first || unit >= first + shown ? Math.max(0, unit - shown / 2) : first;
  });
  if (firsts.some((first, layer) => first !== layers[layer].first)) look({ first_units: firsts });
});

/** The problem in view, the learner's answers, and progress. All of it stays in the browser. */
import { computed, effect, signal, untracked } from "@preact/signals";
import { api } from "../../api/client";
import type { Experiment, Schemas, Viewpoint } from "../../model/types";
import { answerTo } from "../answers";
import { openAt } from "../exchange/opening";
import { language, remembered } from "../preferences";
import { navigate, page, place } from "../route";
import { complain, waitFor } from "../status";
import { borrow, giveBack } from "./borrowing";

interface Progress {
  seed: number;
  answers: Record<string, string>;
  solved: number[];
}

export const progress = remembered<Record<string, Progress>>("practice", {});
export const kinds = answerTo(() =>
  page.value === "practice" ? api.problemKinds(language.value) : null,
);

export const kind = computed(() =>
  page.value === "practice" ? (place.value[0] ?? "forward") : null,
);
const progressNow = (): Progress =>
  progress.value[kind.value ?? ""] ?? { seed: 1, answers: {}, solved: [] };
const seed = computed(() =>
  /^\d{1,15}$/.test(place.value[1]) ? Number(place.value[1]) : progressNow().seed,
);

export const problem = answerTo(() =>
  kind.value && kind.value !== "homework"
    ? api.problem(language.value, { kind: kind.value, seed: seed.value })
    : null,
);
export const answers = computed(() =>
  progressNow().seed === seed.value ? progressNow().answers : {},
);
export const marks = signal<Record<string, Schemas["Mark"]>>({});

function note(change: Partial<Progress>) {
  progress.value = {
    ...progress.value,
    [kind.value ?? ""]: { ...progressNow(), seed: seed.value, answers: answers.value, ...change },
  };
}

export function answer(label: string, text: string) {
  note({ answers: { ...answers.value, [label]: text } });
  const { [label]: _, ...others } = marks.value;
  marks.value = others;
}

export async function check() {
  const [asked, given] = [problem.value, answers.value];
  if (!asked) return;
  const marked = await waitFor(
    api.mark(language.value, { kind: asked.kind, seed: asked.seed, answers: given }),
  );
  if (problem.value !== asked || answers.value !== given) return;
  marks.value = Object.fromEntries(marked.marks.map((mark) => [mark.label, mark]));
  if (marked.score === marked.total)
    note({ solved: [...new Set([...progressNow().solved, asked.seed])] });
}

export const another = () =>
  navigate("practice", kind.value ?? "", Math.max(seed.value, ...progressNow().solved) + 1);

export async function showSolution(
  { experiment, kind }: Schemas["Problem"],
  blank?: Schemas["Blank"],
) {
  const isShapes = kind === "shapes";
  const sample = blank?.quantity.startsWith("dz:") ? Number(blank.quantity.split(":")[3] ?? 0) : 0;
  const at: Viewpoint = {
    page: "step",
    step: blank?.step ?? "inputs:0",
    view: isShapes ? "matrices" : "diagram",
    by: isShapes ? "layer" : "unit",
    sample,
    first_units: [],
    quantity: isShapes ? null : (blank?.quantity ?? null),
  };
  await borrow("step");
  await openAt(experiment as Experiment, at).catch(complain);
}

effect(() => {
  problem.value;
  untracked(() => {
    marks.value = {};
    if (page.value === "practice") giveBack();
  });
});

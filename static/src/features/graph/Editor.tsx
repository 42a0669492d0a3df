/** The program as it is typed, with its mistake and the way to mend it. */
import { useState } from "preact/hooks";
import type { GraphMoment } from "../../model/graph/moment";
import { t } from "../../preferences";
import { useSession } from "../../session/context";
import { Note } from "../../ui/controls";
import { Dialog } from "../../ui/Dialog";
import { Code, markedIn } from "./Code";

const LANGUAGE = {
  leaves: "x = 2\nW = [[1, 2], [3, 4]]\nU = randn(2, 3) * 0.1\ndata = const([1, 0])",
  operators: "+ - * / ** @   W.T   W[0]   W[:, 1:]   W[[0, 0]]",
  elementwise:
    "exp log sqrt sin cos abs tanh sigmoid relu leaky_relu softplus gelu maximum minimum",
  axes: "sum mean max min var softmax log_softmax\nsum(W, axis=0, keepdims=True)",
  shapes: "reshape transpose concatenate stack where detach zeros ones eye tril",
  layers:
    "conv2d(x, kernel, stride=1, padding=0)\nmax_pool2d(x, 2)\ncross_entropy(logits, labels)\ndropout(x, 0.5)",
  structure: "def layer(h):\n    return tanh(W @ h)\nfor t in range(3):\n    h = layer(h)",
  output: "y.backward([1, 0])",
} as const;

export function Editor({ moment }: { moment: GraphMoment }) {
  const { text, type, drawing, work, isTyping } = useSession().graph;
  const [isHelping, setHelping] = useState(false);
  const { problem } = drawing.value ?? {};
  const isDrawn = work.value?.typed === undefined;
  const missing =
    problem?.code === "program_unknown_name" &&
    !isTyping.value &&
    markedIn(text.value.split("\n"), problem).pieces[1];
  const indent = text.value.match(/^ *(?=\S)/m)?.[0] ?? "";
  return (
    <Code
      text={text.value}
      moment={moment}
      problem={isTyping.value ? null : problem}
      onText={type}
      isDrawn={isDrawn}
    >
      <div class="mistake" role="status">
        {problem && (
          <Note icon="alert">
            {problem.message} {!isDrawn && <cite>{t("ui.graph.last_good")}</cite>}
          </Note>
        )}
        {missing && (
          <button type="button" onClick={() => type(`${indent}${missing} = 1\n${text.value}`)}>
            {t("ui.graph.add_leaf", { name: missing })}
          </button>
        )}
      </div>
      <footer class="hint">
        <span>{t("ui.graph.output", { name: drawing.value?.output ?? "" })}</span>
        <button type="button" class="link" onClick={() => setHelping(true)}>
          {t("ui.graph.language")}
        </button>
      </footer>
      {isHelping && (
        <Dialog title={t("ui.graph.language")} onClose={() => setHelping(false)}>
          <p class="sentence">{t("ui.graph.language.about")}</p>
          <dl class="language">
            {Object.entries(LANGUAGE).map(([part, sample]) => (
              <div key={part}>
                <dt>{t(`ui.graph.language.${part as keyof typeof LANGUAGE}`)}</dt>
                <dd>{sample}</dd>
              </div>
            ))}
          </dl>
        </Dialog>
      )}
    </Code>
  );
}

/** A learner pastes their arrays, and is told where their gradients first go wrong. */

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { api } from "../../api/client";
import type { Activation, Schemas, Viewed } from "../../model/types";
import { language, t } from "../../preferences";
import { choices } from "../../session/catalogue";
import { createSession } from "../../session/session";
import { Segmented, Select } from "../../ui/controls";
import { reveal } from "../../ui/reveal";
import { complain } from "../../ui/status";
import { Failure, useAnswer } from "../../ui/useAnswer";
import { BugReport } from "./BugReport";
import { EXAMPLES, type Pasted, pasted, requestOf } from "./pasted";
import { Solution } from "./Solution";
import { leaveSolution, openSolution, solutionIsOpen } from "./workedSolution";

const LAYOUTS = { ng: "W·X (Ng)", saito: "X·W (Saito)", pytorch: "X·Wᵀ (PyTorch)" } as const;
const UNNAMED = { hidden: null, output: null, loss: null, layout: null, l2: "" };

function change(changes: Partial<Pasted>) {
  pasted.value = { ...pasted.value, ...changes };
}

export function FindBug() {
  const [session] = useState(createSession);
  const [sent, send] = useState<Pasted | null>(null);
  // A report does not outlive the text that it was about.
  const current = sent === pasted.value ? sent : null;
  const asked = useAnswer(current && (() => api.findBug(requestOf(current))), [
    current,
    language.value,
  ]);
  const report = asked.isStale ? null : asked.answer;
  const isShown = useRef(true);
  useLayoutEffect(
    () => () => {
      isShown.current = false;
      leaveSolution();
    },
    [],
  );
  useLayoutEffect(() => {
    if (report || asked.failure) reveal(document.querySelector(".bug-report"));
  }, [report, asked.failure]);

  if (solutionIsOpen.value) return <Solution session={session} back={t("ui.bug.back")} />;

  const showStep = ({ viewpoint }: Schemas["Bug"]) =>
    session
      .open({ experiment: report?.experiment, graph: report?.graph, viewpoint } as Viewed)
      .then(() => isShown.current && openSolution(), complain);
  return (
    <main class="contents-page find-bug">
      <Form onCheck={() => send(pasted.value)} />
      <section class="card bug-report" aria-live="polite">
        <h2>{t("ui.bug.report")}</h2>
        <Failure of={asked} />
        {report ? (
          <BugReport report={report} showStep={showStep} />
        ) : (
          !asked.failure && <p class="hint">{t(current ? "ui.working" : "ui.bug.waiting")}</p>
        )}
      </section>
    </main>
  );
}

function Form({ onCheck }: { onCheck(): void }) {
  const { kind, texts } = pasted.value;
  const isBlank = !(texts[kind].given + texts[kind].grads).trim();
  const tryExample = () => {
    change({ ...UNNAMED, texts: { ...texts, [kind]: EXAMPLES[kind] } });
    onCheck();
  };
  const area = (field: "given" | "grads", label: string) => (
    <label class="pasted">
      {label}
      <textarea
        rows={9}
        wrap="off"
        spellcheck={false}
        autocapitalize="off"
        placeholder={EXAMPLES[kind][field]}
        value={texts[kind][field]}
        onInput={({ currentTarget: { value } }) =>
          change({ texts: { ...texts, [kind]: { ...texts[kind], [field]: value } } })
        }
      />
    </label>
  );
  return (
    <form
      class="card"
      onSubmit={(event) => {
        event.preventDefault();
        onCheck();
      }}
    >
      <h2>{t("ui.bug")}</h2>
      <p>{t("ui.bug.intro")}</p>
      <div class="controls">
        <Segmented<Pasted["kind"]>
          label={t("ui.bug.kind")}
          value={kind}
          options={[
            ["network", t("ui.bug.network")],
            ["program", t("ui.bug.program")],
          ]}
          onChange={(chosen) => change({ kind: chosen })}
        />
      </div>
      <div class="paired">
        {area("given", t(`ui.bug.given.${kind}`))}
        {area("grads", t("ui.bug.grads"))}
      </div>
      {kind === "network" && <Design />}
      <div class="controls">
        <button type="submit" class="primary" disabled={isBlank}>
          {t("ui.bug.find")}
        </button>
        {isBlank && (
          <button type="button" onClick={tryExample}>
            {t("ui.bug.example")}
          </button>
        )}
      </div>
    </form>
  );
}

function Design() {
  const { hidden, output, loss, layout, l2 } = pasted.value;
  const guess = [null, t("ui.bug.guess")] as const;
  const activations = (names: Activation[] = []) => [
    guess,
    ...names.map((name) => [name, t(`activation.${name}`)] as const),
  ];
  const losses = choices.value?.losses.map((name) => [name, t(`loss.${name}`)] as const) ?? [];
  return (
    <div class="paired">
      <Select
        label={t("ui.bug.hidden")}
        value={hidden}
        options={activations(choices.value?.hidden_activations)}
        onChange={(name) => change({ hidden: name })}
      />
      <Select
        label={t("ui.bug.output")}
        value={output}
        options={activations(choices.value?.activations)}
        onChange={(name) => change({ output: name })}
      />
      <Select
        label={t("ui.bug.loss")}
        value={loss}
        options={[guess, ...losses]}
        onChange={(name) => change({ loss: name })}
      />
      <Select
        label={t("ui.bug.layout")}
        value={layout}
        options={[guess, ...Object.entries(LAYOUTS)] as [Pasted["layout"], string][]}
        onChange={(name) => change({ layout: name })}
      />
      <label class="field">
        <span>{t("ui.bug.l2")}</span>
        <div class="entry">
          <input
            value={l2}
            placeholder="0"
            onInput={({ currentTarget }) => change({ l2: currentTarget.value })}
          />
        </div>
      </label>
    </div>
  );
}

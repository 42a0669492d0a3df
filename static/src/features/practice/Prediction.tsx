/** While a step's results are hidden, a field for one of them. Its mark shows with the answer. */
import { signal } from "@preact/signals";
import { useContext } from "preact/hooks";
import { api } from "../../api/client";
import type { Position } from "../../model/moment";
import type { ProblemRequest, Schemas } from "../../model/types";
import { language, t } from "../../preferences";
import { usePlayer } from "../../session/context";
import { Note } from "../../ui/controls";
import { OffStage } from "../../ui/hall";
import { attempt } from "../../ui/status";
import { Tex } from "../../ui/Tex";
import { useAnswer } from "../../ui/useAnswer";

const MOST_DECIMALS = 8;

const typed = signal<{ of?: object; text: string; problem?: string }>({ text: "" });

interface Props {
  moment: Position & { step: { asks?: string | null }; trace: { digits: number } };
  pass: Pick<ProblemRequest, "experiment" | "graph" | "notation" | "samples_as">;
}

export function Prediction({ moment: { step, trace, answerHidden }, pass }: Props) {
  const [{ next, moment, answerHidden: isHidden }, isOffStage] = [
    usePlayer(),
    useContext(OffStage),
  ];
  const text = typed.value.of === step ? typed.value.text : "";
  const request = step.asks &&
    !isOffStage && {
      ...pass,
      blanks: [step.asks],
      decimals: Math.min(trace.digits, MOST_DECIMALS),
    };
  const asked = useAnswer(request && answerHidden ? () => api.problem(request) : null, [step]);
  const marked = useAnswer(
    request && !answerHidden && text.trim()
      ? () => api.mark({ ...request, answers: { a: text } })
      : null,
    [step, language.value],
  );
  if (!answerHidden)
    return marked.answer && !marked.isStale && <Verdict {...marked.answer.marks[0]} />;
  /** A typo must not give the answer away. */
  async function submit() {
    const mark =
      request && text.trim() && (await api.mark({ ...request, answers: { a: text } })).marks[0];
    if (mark && mark.verdict === "unreadable")
      typed.value = { of: step, text, problem: mark.message };
    else if (moment.peek()?.step === step && isHidden.peek()) next();
  }

  const blank = !asked.isStale && asked.answer?.blanks[0];
  return (
    blank && (
      <form
        class="foretold entry"
        onSubmit={(event) => {
          event.preventDefault();
          attempt(submit());
        }}
      >
        <Tex source={`${blank.symbol} =`} large />
        <input
          aria-label={`${t("ui.predict.yours")}: ${blank.name}`}
          placeholder={t("ui.predict.yours")}
          maxLength={100}
          autocomplete="off"
          value={text}
          onInput={({ currentTarget }) => (typed.value = { of: step, text: currentTarget.value })}
        />
        <button type="submit">{t("ui.practice.check")}</button>
        <p class="hint" role="status">
          {(text && typed.value.problem) ||
            t("practice.precision", { count: asked.answer?.decimals ?? 0 })}
        </p>
      </form>
    )
  );
}

const Verdict = ({ verdict, written, message }: Schemas["Mark"]) => (
  <div class="predicted" role="status">
    <Note icon={verdict === "right" ? "check" : "alert"}>
      <b>{written}</b> · {message}
    </Note>
  </div>
);

/** While a step's results are hidden, a field for one of them. Its mark shows with the answer. */
import { signal } from "@preact/signals";
import { useContext, useEffect } from "preact/hooks";
import { api } from "../../api/client";
import { isOffline } from "../../hosting/hosting";
import type { Position } from "../../model/moment";
import type { ProblemRequest, Schemas } from "../../model/types";
import { t } from "../../preferences";
import { usePlayer } from "../../session/context";
import { Note } from "../../ui/controls";
import { OffStage } from "../../ui/hall";
import { attempt } from "../../ui/status";
import { Tex } from "../../ui/Tex";

const MOST_DECIMALS = 8;

const typed = signal<{ of?: object; text: string; mark?: Schemas["Mark"] }>({ text: "" });

interface Props {
  moment: Position & { step: { asks?: Schemas["Asked"] | null }; trace: { digits: number } };
  pass: Pick<ProblemRequest, "experiment" | "graph" | "notation" | "samples_as">;
}

export function Prediction({ moment: { step, trace, answerHidden }, pass }: Props) {
  const [player, isOffStage] = [usePlayer(), useContext(OffStage)];
  const { text = "", mark = undefined } = typed.value.of === step ? typed.value : {};
  const [{ asks }, decimals] = [step, Math.min(trace.digits, MOST_DECIMALS)];

  async function marked() {
    const { marks } = await api.mark({
      ...pass,
      blanks: [`${asks?.quantity}`],
      decimals,
      answers: { a: text },
    });
    if (typed.peek().of === step && typed.peek().text === text)
      typed.value = { of: step, text, mark: marks[0] };
    return marks[0];
  }

  /** A typo must not give the answer away. */
  async function submit() {
    if (text.trim() && (await marked()).verdict === "unreadable") return;
    if (player.moment.peek()?.step === step && player.answerHidden.peek()) player.next();
  }

  // A clicker reveals it without the form.
  useEffect(() => {
    if (!answerHidden && text.trim() && !mark) attempt(marked());
  }, [answerHidden]);

  if (!asks || isOffStage || isOffline) return null;
  if (!answerHidden) return mark && <Verdict {...mark} />;
  return (
    <form
      class="foretold entry"
      onSubmit={(event) => {
        event.preventDefault();
        attempt(submit());
      }}
    >
      <Tex source={`${asks.symbol} =`} large />
      <input
        aria-label={t("ui.predict.yours")}
        placeholder={t("ui.predict.yours")}
        maxLength={100}
        autocomplete="off"
        value={text}
        onInput={({ currentTarget }) => (typed.value = { of: step, text: currentTarget.value })}
      />
      <button type="submit">{t("ui.practice.check")}</button>
      <p class="hint" role="status">
        {mark?.verdict === "unreadable"
          ? mark.message
          : t("practice.precision", { count: decimals })}
      </p>
    </form>
  );
}

const Verdict = ({ verdict, written, message }: Schemas["Mark"]) => (
  <div class="predicted" role="status">
    <Note icon={verdict === "right" ? "check" : "alert"}>
      <b>{written}</b> · {message}
    </Note>
  </div>
);

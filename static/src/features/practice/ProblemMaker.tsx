/** The side panel, while the numbers of a pass are being picked as blanks. */
import { useLayoutEffect } from "preact/hooks";
import { api } from "../../api/client";
import { range } from "../../model/maths";
import { language, t } from "../../preferences";
import { useSession } from "../../session/context";
import { Findings, IconButton, Select, Toggle } from "../../ui/controls";
import { NotationChoice } from "../../ui/NotationChoice";
import { navigate } from "../../ui/route";
import { attempt, complain, waitFor } from "../../ui/status";
import { Formulas, Tex } from "../../ui/Tex";
import { Failure, useAnswer } from "../../ui/useAnswer";
import { addProblemScene } from "../course/shelf";
import { addProblem } from "../homework/desk";
import { amend, type Making, requestOf, settled, stopMaking, toggleBlank } from "./making";

const MOST_DECIMALS = 8;

/** `lines` are the step's working, whose numbers can be picked too. */
export function ProblemMaker({ making, lines }: { making: Making; lines: string[] }) {
  const session = useSession();
  const [request, lens] = [requestOf(session, making), session.stepper.work.value?.lens];
  const { experiment, graph, notation, samples_as, blanks, decimals, given } = request;
  const preview = useAnswer(
    making.blanks.length ? () => api.problem({ ...request, varied: false }) : null,
    [experiment, graph, notation, samples_as, `${blanks}`, decimals, given, language.value],
  );
  useOutlines(making.blanks);
  const problem = preview.answer;
  const ready = !preview.isStale && problem;

  async function toHomework() {
    if (!ready) return;
    if (making.varied) await api.problem(request); // which says if it cannot be
    await addProblem(settled(request, ready));
    stopMaking();
    navigate("practice", "homework");
  }

  return (
    <div class="maker">
      <div class="panel-bar">
        <h2>{t("ui.make.title")}</h2>
        <IconButton icon="close" label={t("ui.make.stop")} onClick={stopMaking} />
      </div>
      <p class="hint">{t("ui.make.about")}</p>
      <Failure of={preview} />
      <div class="picked">
        {making.blanks.map((quantity, i) => {
          const blank = problem?.blanks.find((one) => one.quantity === quantity);
          return (
            <button
              type="button"
              key={quantity}
              title={t("ui.make.remove", { name: blank?.name ?? quantity })}
              onClick={() => toggleBlank(session, quantity)}
            >
              <b>{String.fromCharCode(97 + i)}</b>
              {blank ? <Tex source={blank.symbol} /> : quantity}
              {blank && <span class="hint">±{blank.tolerance.toFixed(problem?.decimals)}</span>}
              <span aria-hidden="true">×</span>
            </button>
          );
        })}
      </div>
      <Findings messages={problem?.notes ?? []} />
      <div class="controls">
        <Select
          label={t("ui.make.decimals")}
          value={making.decimals}
          options={[
            [
              null,
              t("ui.make.decimals.auto") + (problem && !decimals ? ` (${problem.decimals})` : ""),
            ],
            ...range(MOST_DECIMALS, 1).map((count) => [count, `${count}`] as const),
          ]}
          onChange={(count) => amend({ decimals: count })}
        />
        {experiment && lens && <NotationChoice value={lens} onChange={session.stepper.look} />}
      </div>
      <div>
        <Toggle
          label={t("ui.make.given")}
          value={given === "earlier"}
          onChange={(on) => amend({ given: on ? "earlier" : "start" })}
        />
        <Toggle
          label={t("ui.make.varied")}
          value={making.varied}
          onChange={(varied) => amend({ varied })}
        />
      </div>
      {(["title", "text"] as const).map((name) => (
        <textarea
          key={name}
          rows={1}
          maxLength={name === "title" ? 200 : 2000}
          aria-label={t(`ui.make.${name}.label`)}
          placeholder={t(`ui.make.${name}.label`)}
          value={making[name]}
          onInput={({ currentTarget }) => amend({ [name]: currentTarget.value })}
        />
      ))}
      <div class="controls">
        <button
          type="button"
          class="primary"
          disabled={!ready}
          onClick={() => attempt(toHomework())}
        >
          {t("ui.make.to_homework")}
        </button>
        <button
          type="button"
          disabled={!ready}
          onClick={() =>
            ready && waitFor(addProblemScene(settled(request, ready), ready)).catch(complain)
          }
        >
          {t("ui.draft.add")}
        </button>
      </div>
      {lines.length > 0 && <Formulas title={t("ui.make.working")} lines={lines} />}
    </div>
  );
}

/** By a rule, since the picture makes and drops its numbers as it plays. */
function useOutlines(blanks: string[]) {
  useLayoutEffect(() => {
    const sheet = new CSSStyleSheet();
    const picked = blanks.map((quantity) => `[data-q="${CSS.escape(quantity)}"]`);
    sheet.replaceSync(
      `.stepper :is(${picked}):not(.cells, .edge-label, path, rect) { outline: var(--picked) }`,
    );
    document.adoptedStyleSheets = [sheet];
    return () => {
      document.adoptedStyleSheets = [];
    };
  }, [`${blanks}`]);
}

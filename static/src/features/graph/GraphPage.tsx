import { useEffect, useState } from "preact/hooks";
import { api } from "../../api/client";
import { isOffline } from "../../hosting/hosting";
import type { GraphMoment } from "../../model/graph/moment";
import type { Schemas } from "../../model/types";
import { language, t } from "../../preferences";
import { useSession } from "../../session/context";
import { updatesOf } from "../../session/descent";
import type { GraphWork } from "../../session/graphPart";
import { IconButton, Note, Toggle } from "../../ui/controls";
import { pointed, quantityAt } from "../../ui/pointing";
import { complain } from "../../ui/status";
import { Tex } from "../../ui/Tex";
import { useAnswer } from "../../ui/useAnswer";
import { makingIn, toggleBlank } from "../practice/making";
import { Prediction } from "../practice/Prediction";
import { ProblemMaker } from "../practice/ProblemMaker";
import { GradientCheck, isChecking } from "../stepper/GradientCheck";
import { Panel } from "../stepper/Panel";
import { usePlayerKeys } from "../stepper/playerKeys";
import { Transport } from "../stepper/Transport";
import { CellInspector } from "./CellInspector";
import { Code } from "./Code";
import { Descent } from "./Descent";
import { Editor } from "./Editor";
import { GraphStage } from "./GraphStage";
import { GraphStepPanel } from "./GraphStepPanel";
import { GraphToolbar } from "./GraphToolbar";

const DWELL_MS = 40;

export function GraphPage() {
  const session = useSession();
  const [{ player, descent, enter, look, ...graph }, making] = [session.graph, makingIn(session)];
  const [work, moment] = [graph.work.value as GraphWork, player.moment.value as GraphMoment];
  const { trace: picture, step, answerHidden } = moment;
  const examples = useAnswer(api.graphExamples, [language.value]).answer ?? [];
  const explanation = useExplanation(work, player.trail.value.at(-1));
  const hovered = useExplanation(work, useCellUnderPointer());
  usePlayerKeys();
  useEffect(
    () => () => {
      player.pause();
      descent.stop();
    },
    [],
  );

  /** A number in an explanation leads on from it; a number anywhere else starts afresh. */
  function ask(event: MouseEvent) {
    const [target, id, trail] = [event.target as Element, quantityAt(event), player.trail.value];
    if (!id || id === trail.at(-1)) return;
    player.pause();
    if (making) return toggleBlank(session, id);
    player.inspect(
      target.closest(".around")
        ? trail.with(-1, id)
        : target.closest(".panel")
          ? [...trail, id]
          : [id],
    );
  }

  const [explained, updates] = [explanation.answer, updatesOf(work.graph.state)];
  const asked = hovered.answer ?? explained;
  const lit = making
    ? making.blanks
    : asked
      ? [asked.quantity, ...asked.lit]
      : answerHidden
        ? []
        : (step.lit ?? []);
  const downhill = () => descent.step(() => player.seek(0)).catch(complain);
  const example = examples.find(({ graph }) => graph.program === work.graph.program);
  return (
    <>
      {!isOffline && <GraphToolbar work={work} examples={examples} />}
      {/* biome-ignore lint/a11y/useKeyWithClickEvents: the clicks come from buttons inside */}
      <main class="stepper graph" onClick={ask}>
        {isOffline ? (
          <Code text={work.graph.program} moment={moment} />
        ) : (
          <Editor moment={moment} />
        )}
        <GraphStage
          moment={moment}
          lit={lit}
          opener={(group) => () => enter(group)}
          descent={
            (!isOffline || player.view.value === "descent") && (
              <Descent work={work} picture={picture} />
            )
          }
        >
          {picture.can_unfold && !isOffline && player.view.value !== "descent" && (
            <Toggle
              label={t("ui.graph.unfold")}
              value={picture.is_unfolded}
              onChange={(unfolded) => look({ unfolded })}
            />
          )}
          {updates > 0 && (
            <div class="loss updates">
              {t("ui.graph.updates", { count: updates })}
              <IconButton
                icon="again"
                label={t("ui.graph.reset")}
                onClick={() => descent.scrub(0)}
              />
            </div>
          )}
        </GraphStage>
        <Panel moment={moment} explanation={explanation} isTaken={making !== null}>
          {making ? (
            <ProblemMaker making={making} lines={step.numbers ?? []} />
          ) : explained ? (
            <CellInspector
              explained={explained}
              digits={picture.digits}
              isStale={explanation.isStale}
            />
          ) : (
            <GraphStepPanel
              moment={moment}
              pointedAt={hovered.answer}
              prediction={<Prediction moment={moment} pass={{ graph: work.graph }} />}
            >
              {moment.index === 0 && updates > 0 && <Note>{t("ui.graph.moved")}</Note>}
              {moment.index === 0 && !updates && example && !picture.trail.length && (
                <About example={example} />
              )}
            </GraphStepPanel>
          )}
        </Panel>
      </main>
      <Transport
        moment={moment}
        atEnd={
          picture.trail.length
            ? { label: t("ui.graph.leave"), act: () => enter(picture.trail.at(-2)?.group ?? 0) }
            : picture.can_descend && !isOffline
              ? { label: t("ui.graph.downhill"), act: downhill }
              : undefined
        }
      />
      {isChecking.value && (
        <GradientCheck
          ask={(h) => api.graphCheck({ ...work.graph, h })}
          subject={work.graph}
          nameOf={({ symbol }) => <Tex source={symbol} />}
          digits={picture.digits}
        />
      )}
    </>
  );
}

const About = ({
  example: { title, description, source },
}: {
  example: Schemas["GraphExample"];
}) => (
  <Note>
    <b>{title}.</b> {description} {source && <cite>{t("ui.source", { source })}</cite>}
  </Note>
);

const useExplanation = ({ graph, lens }: GraphWork, quantity?: string | null) =>
  useAnswer(
    quantity ? () => api.graphExplain({ ...graph, ...lens, quantity, links: true }) : null,
    [...[graph, quantity, language.value], ...Object.values(lens)],
  );

/** The cell of an array in the picture on which the pointer has come to rest. */
function useCellUnderPointer() {
  const [cell, setCell] = useState<string | null>(null);
  useEffect(() => {
    let timer = 0;
    const stop = pointed.subscribe((id) => {
      clearTimeout(timer);
      timer = setTimeout(
        () => setCell(document.querySelector(".graph-diagram .cells:hover") && id),
        DWELL_MS,
      );
    });
    return () => {
      clearTimeout(timer);
      stop();
    };
  }, []);
  return cell;
}

/** A session's page: the stepper, the graph, the comparison or training, once its work has been opened. */

import { api } from "../../api/client";
import { language } from "../../preferences";
import { InSession, useSession } from "../../session/context";
import type { Session } from "../../session/session";
import { quantityName } from "../../ui/names";
import { Pending, useAnswer } from "../../ui/useAnswer";
import { Compare } from "../compare/Compare";
import { GraphPage } from "../graph/GraphPage";
import { GradientCheck, isChecking } from "../stepper/GradientCheck";
import { Stepper } from "../stepper/Stepper";
import { Train } from "../train/Train";

export const ExplorerOf = ({ session }: { session: Session }) => (
  <InSession session={session}>
    <OpenedPage />
  </InSession>
);

function OpenedPage() {
  const { page, stepper, player, training, graph } = useSession();
  const part = page.value === "train" ? training : page.value === "graph" ? graph : stepper;
  const opening = useAnswer(part.open, [part, language.value]);
  if (page.value === "train") return training.setup.value ? <Train /> : <Pending on={opening} />;
  if (page.value === "graph") return graph.work.value ? <GraphPage /> : <Pending on={opening} />;
  const [moment, work] = [player.moment.value, stepper.work.value];
  if (!moment || !work) return <Pending on={opening} />;
  const View = page.value === "step" ? Stepper : Compare;
  return (
    <>
      <View moment={moment} work={work} />
      {isChecking.value && (
        <GradientCheck
          ask={(h) => api.check({ ...work.experiment, h })}
          subject={work.experiment}
          nameOf={({ quantity }) =>
            quantityName(moment.trace, quantity.replace("dw", "weights").replace("db", "biases"))
          }
          digits={moment.trace.digits}
        />
      )}
    </>
  );
}

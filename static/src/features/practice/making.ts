/** The problem that is being made from the pass in view. */
import { api } from "../../api/client";
import { inNotationOf } from "../../model/quantity";
import type { Problem, Schemas, Viewed } from "../../model/types";
import { remembered } from "../../preferences";
import { own } from "../../session/own";
import type { Session } from "../../session/session";
import { complain, moveOn, waitFor } from "../../ui/status";

type OwnProblem = Schemas["OwnProblem"];

export type Making = Required<Omit<OwnProblem, "experiment" | "graph" | "notation" | "samples_as">>;

const NEW: Making = {
  blanks: [],
  decimals: null,
  given: "earlier",
  varied: false,
  title: "",
  text: "",
};

const inProgress = remembered<(Making & { where: string; of: string }) | null>("making", null);

const whereIs = (session: Session) => (session === own ? session.page.value : "elsewhere");

/** Blanks are places in a pass. They outlast a change of its numbers, but not of its shape. */
function outlineOf({ page, graph, player }: Session) {
  const { sizes, samples } = player.moment.value?.trace ?? {};
  if (page.value !== "graph") return `${sizes} ${samples}`;
  return graph.work.value?.graph.program.replace(/(^|\W)[-\d.]+|\s/g, "$1") ?? "";
}

export function makingIn(session: Session): Making | null {
  const { where, of, ...making } = inProgress.value ?? { ...NEW, where: "", of: "" };
  if (where !== whereIs(session)) return null;
  if (of !== outlineOf(session)) return { ...making, blanks: [] };
  const trace = session.page.value === "step" && session.player.moment.value?.trace;
  return trace ? { ...making, blanks: making.blanks.map((q) => inNotationOf(trace, q)) } : making;
}

/** At the end of the way back, where most numbers are in view. */
export function startMaking(session: Session) {
  const { moment, seek, closePanel, predicting } = session.playerInView.peek();
  inProgress.value = { ...NEW, where: whereIs(session), of: outlineOf(session) };
  predicting.value = false;
  closePanel();
  const last = moment.peek()?.trace.timeline.findLastIndex(({ phase }) => phase !== "update");
  seek(last ?? 0);
}

export function stopMaking() {
  inProgress.value = null;
}

export function amend(change: Partial<Making & { of: string }>) {
  const present = inProgress.peek();
  if (present) inProgress.value = { ...present, ...change };
}

export function requestOf(session: Session, making: Making): OwnProblem {
  const viewed = session.snapshot() as Viewed;
  if (viewed.graph) return { ...making, graph: viewed.graph };
  const { notation, samples_as } = viewed.viewpoint;
  return {
    ...{ ...making, experiment: viewed.experiment },
    ...{ notation: notation ?? undefined, samples_as: samples_as ?? undefined },
  };
}

/** By itself: with its decimals chosen, and nothing of its data but the batch. */
export const settled = (request: OwnProblem, { experiment, graph, decimals }: Problem) => ({
  ...request,
  ...(graph ? { graph } : { experiment }),
  decimals,
});

let picks: Promise<unknown> = Promise.resolve();

/** A number becomes a blank once the server has said that it can be one. Clicks wait their turn. */
export function toggleBlank(session: Session, quantity: string) {
  async function toggle() {
    const making = makingIn(session);
    if (!making) return;
    if (making.blanks.includes(quantity))
      return amend({ blanks: making.blanks.filter((other) => other !== quantity) });
    const of = outlineOf(session);
    const wanted = { ...making, varied: false, blanks: [...making.blanks, quantity] };
    const { blanks } = await api.problem(requestOf(session, wanted));
    const inTurn = blanks.toSorted((a, b) => a.turn - b.turn);
    amend({ blanks: inTurn.map((blank) => blank.quantity), of });
    moveOn();
  }
  picks = waitFor(picks.then(toggle)).catch(complain);
}

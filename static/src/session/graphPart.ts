import { api } from "../api/client";
import { Refusal } from "../api/transport";
import { isEqual } from "../model/equality";
import type { Picture } from "../model/graph/moment";
import type { Computation, Schemas, Viewpoint } from "../model/types";
import { usualDigits } from "../preferences";
import type { History, Shown } from "./history";

export interface GraphWork {
  graph: Computation;
  /** What is in the field, while that is not the graph's program. */
  typed?: string;
  example: string | null;
  lens: Pick<Viewpoint, "inside" | "unfolded"> & { digits: number };
  /** Where descent had got to, while an earlier update is in view. */
  furthest?: Computation["state"];
}

export interface Drawing {
  picture: Picture;
  output: string;
  /** A mistake in the text, or a number that is not finite. */
  problem: Schemas["GraphFault"] | null;
  fault: Schemas["GraphFault"] | null;
}

export const createGraphPart = (history: History, reveal: () => void, onOtherNodes: () => void) =>
  history.part<GraphWork, Drawing>({
    name: "graph",
    async first() {
      const [{ id, graph }] = await api.graphExamples();
      return workOf(graph as Computation, { example: id });
    },
    ask: drawn,
    reveal,
    onCommit(next, previous) {
      const isAlike = next.value.graph.program === previous?.value.graph.program;
      if (previous && !isAlike && outline(next) !== outline(previous)) onOtherNodes();
    },
  });

export type GraphPart = ReturnType<typeof createGraphPart>;

const outline = ({ answer }: Shown<GraphWork, Drawing>) =>
  `${answer.picture.nodes.flatMap(({ numbers }) => numbers.map((n) => [n.node, n.label, n.shape]))}`;

export function workOf(graph: Computation, at: Partial<Viewpoint>): GraphWork {
  const { inside = 0, unfolded = false, example = null } = at;
  return { graph, example, lens: { inside, unfolded, digits: at.digits ?? usualDigits.peek() } };
}

export async function drawn(
  { typed, ...work }: GraphWork,
  present: Shown<GraphWork, Drawing> | null,
): Promise<Shown<GraphWork, Drawing>> {
  const { graph, lens } = work;
  if (typed !== undefined && typed !== graph.program) {
    try {
      const retyped = { ...graph, program: typed, state: null };
      return await drawn({ example: work.example, lens, graph: retyped }, null);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const { message, code, where } = error;
      const { value, answer } = await drawn(work, present);
      return {
        value: { ...value, typed },
        answer: { ...answer, problem: { message, code, where } },
      };
    }
  }
  if (present && isEqual([graph, lens], [present.value.graph, present.value.lens]))
    return { value: work, answer: { ...present.answer, problem: present.answer.fault } };
  const asked = api.graphTrace({
    ...graph,
    ...lens,
    links: true,
    partial: true,
    include: ["picture"],
  });
  const { picture: answered, output, fault } = await asked;
  const picture = { ...(answered as Picture), digits: lens.digits };
  const inside = picture.trail.at(-1)?.group ?? 0;
  return {
    value: { ...work, lens: { ...lens, inside } },
    answer: { picture, output, fault, problem: fault },
  };
}

/** What a learner has pasted to be checked. It stays in this browser. */

import type { Activation, Experiment, Schemas } from "../../model/types";
import { remembered } from "../../preferences";
import { typedNumber } from "../../ui/Entry";

export type Kind = "network" | "program";

export interface Pasted {
  kind: Kind;
  texts: Record<Kind, { given: string; grads: string }>;
  hidden: Activation | null;
  output: Activation | null;
  loss: Experiment["loss"] | null;
  layout: Schemas["WorkRequest"]["layout"];
  l2: string;
}

const BLANK = { given: "", grads: "" };

export const pasted = remembered<Pasted>("pasted", {
  kind: "network",
  texts: { network: BLANK, program: BLANK },
  hidden: null,
  output: null,
  loss: null,
  layout: null,
  l2: "",
});

/** Each has a bug: g′ of a in place of z, and a fork that is overwritten. */
export const EXAMPLES: Pasted["texts"] = {
  network: {
    given: `W1 = [[ 0.5 -1.2]
 [ 0.8  0.4]
 [-0.7  0.9]]
b1 = [[0.1] [-0.2] [0.3]]
W2 = [[ 1.1 -0.6  0.7]]
b2 = [[0.2]]
X = [[ 1.0 -0.5  2.0  0.3]
 [ 0.5  1.5 -1.0 -2.0]]
Y = [[1 0 1 0]]`,
    grads: `dW2 = [[-0.04091397 -0.29575263  0.04252993]]
db2 = [[0.04627057]]
dW1 = [[-0.26108492 -0.10781878]
 [ 0.14708799  0.03355263]
 [-0.16615979 -0.07702195]]
db1 = [[-0.06199521]
 [-0.04854996]
 [-0.03572197]]`,
  },
  program: { given: "x = 3\ny = 2\nq = x + y\nf = q * x", grads: "dq = 3\ndy = 3\ndx = 3" },
};

export function requestOf({ kind, texts, hidden, output, loss, layout, l2 }: Pasted) {
  const { given, grads } = texts[kind];
  if (kind === "program") return { program: given, grads };
  return {
    parameters: given,
    grads,
    hidden,
    output,
    loss,
    layout,
    l2: typedNumber(l2.trim() || "0"),
  };
}

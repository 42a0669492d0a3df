import { expect, test } from "vitest";
import {
  advanced,
  before,
  experimentAt,
  restartOf,
  runFrom,
  stepOf,
  stepsToChange,
  withSettings,
} from "./run";

const network = { layers: [{ weights: [[1]] }] };
const to = (run, step) =>
  advanced(run, { network, state: { step }, history: [{ step }], steps_done: 1 });
const begun = () => runFrom({ network: "first", state: null, learning_rate: 1 });

test("a long run keeps few checkpoints, evenly spread", () => {
  let run = begun();
  for (let step = 1; step <= 3000; step++) run = to(run, step);
  const steps = run.checkpoints.map(stepOf);
  expect([steps.length, steps[0], steps.at(-1)]).toEqual([200, 0, 3000]);
  expect(Math.max(...steps.slice(1).map((step, i) => step - steps[i]))).toBeLessThan(
    2.5 * (3000 / 200),
  );
});

test("going back finds the settings of that time, and a change there replaces the future", () => {
  const run = to(withSettings(to(to(begun(), 5), 10), { learning_rate: 2 }), 20);
  const rewound = { ...run, now: before(run, 7) };
  expect([experimentAt(run).learning_rate, experimentAt(rewound).learning_rate]).toEqual([2, 1]);
  expect(stepsToChange(rewound)).toBe(5);
  expect(to(rewound, 10).history).toEqual(run.history);
  expect(withSettings(rewound, { l1: 1 }).checkpoints.map(stepOf)).toEqual([0, 5]);
  expect(restartOf(run)).toEqual({ network: "first", state: null, learning_rate: 2 });
});

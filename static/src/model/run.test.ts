import { expect, test } from "vitest";
import {
  advanced,
  before,
  experimentAt,
  headOf,
  restartOf,
  resumedRun,
  runFrom,
  savedRun,
  stepOf,
  stepsToChange,
  stretchesOf,
  withSettings,
} from "./run";

const network = { layers: [{ weights: [[1]] }] };
const to = (run, step) =>
  advanced(run, { network, state: { step }, history: [{ step }], steps_done: 1 });
const first = { sizes: [1, 1] };
const begun = () => runFrom({ network: first, state: null, learning_rate: 1 });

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
  const run = to(withSettings(to(to(begun(), 5), 10), { learning_rate: 2 }, { step: 10 }), 20);
  const rewound = { ...run, now: before(run, 7) };
  expect([experimentAt(run).learning_rate, experimentAt(rewound).learning_rate]).toEqual([2, 1]);
  expect(stepsToChange(rewound)).toBe(5);
  expect(to(rewound, 10).history).toEqual(run.history);
  expect(withSettings(rewound, { l1: 1 }, { step: 5 }).checkpoints.map(stepOf)).toEqual([0, 5]);
  expect(restartOf(run)).toEqual({
    momentum: 0.9,
    shuffle: true,
    reduction: "mean",
    network: first,
    state: null,
    learning_rate: 2,
  });
});

test("a rewound run is saved with its later part", () => {
  const run = to(withSettings(to(to(begun(), 5), 10), { learning_rate: 2 }, { step: 10 }), 20);
  const rewound = { ...run, now: before(run, 7) };
  const resumed = resumedRun(experimentAt(rewound), savedRun(rewound));
  expect([stepOf(resumed.now), stepOf(headOf(resumed))]).toEqual([5, 20]);
  expect([resumed.history, resumed.changes]).toEqual([run.history, run.changes]);
});

test("stretches end where the run stands", () => {
  const history = [1, 0.5, 9, 3].map((loss, i) => ({ step: 10 * i, loss }));
  const changes = [10, 25].map((step) => ({ step, settings: { learning_rate: step } }));
  const run = { ...begun(), history, changes, now: { state: { step: 20 } } };
  expect(stretchesOf(run)).toEqual([
    { step: 0, learning_rate: 1, loss: 1, highest_loss: 0.5 },
    { step: 10, learning_rate: 10, loss: 0.5, highest_loss: 9 },
  ]);
});

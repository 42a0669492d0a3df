import { lazily } from "./common/lazily";
import { Compare } from "./compare/Compare";
import { Stepper } from "./stepper/Stepper";

export const EXPLORERS = {
  step: Stepper,
  compare: Compare,
  train: lazily(async () => (await import("./train/Train")).Train),
};

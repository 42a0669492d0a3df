/** What the history holds of training. */

import type { Run } from "../model/run";
import type { Description, Experiment, RacePlan, Schemas, Trained } from "../model/types";
import type { History } from "./history";

export interface Results {
  plan: RacePlan;
  experiment: Experiment;
  runners: Schemas["Runner"][];
  winners?: number[];
  /** To go on from, until it has finished. */
  state: Schemas["RaceState"] | null;
}

export interface Training {
  run: Run;
  /** The step to replay the run to, before it is shown. */
  goingTo?: number;
  /** Until the user changes the network or a setting, each set brings settings that suit it. */
  isTuned: boolean;
  isRace: boolean;
  plan?: RacePlan;
  results: Results | null;
}

export interface Measured {
  trained: Trained;
  description: Description;
}

declare const part: History["part"];
export type TrainingPart = ReturnType<typeof part<Training, Measured>>;

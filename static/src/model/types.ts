/** The API's shapes. `scripts/check` generates the schema from the server's own. */
import type { components } from "./schema";

export type Schemas = components["schemas"];
export type Experiment = Required<Schemas["Experiment"]>;
export type Layer = Schemas["LayerReport"];
/** Layer 0 has only `a`, `error`, `da` and its window; and with no targets, a layer has only what
 * the forward pass makes. `digits` are the decimals that its text has. */
export type Trace = Omit<Schemas["TraceReport"], "layers" | "timeline"> & {
  layers: Layer[];
  timeline: Step[];
  digits: number;
};
export type Step = Required<Schemas["Step"]>;
export type Equation = Schemas["Equation"];
export type Operand = Schemas["Operand"];
export type Edit = Schemas["EditRequest"]["edit"];
export type Explanation = Schemas["Explanation"];
export type Comparison = Schemas["Comparison"];
export type Preset = Schemas["Preset"];
export type Rule = Experiment["rule"];
export type Activation = NonNullable<Schemas["Layer"]["activation"]>;
export type Initialiser = NonNullable<Schemas["Recipe"]["initialiser"]>;

export interface Choices {
  activations: Activation[];
  hidden_activations: Activation[];
  losses: Experiment["loss"][];
  rules: Rule[];
  initialisers: Initialiser[];
  optimizers: Experiment["optimizer"][];
}

export type Data = Experiment["data"];
export type Description = Schemas["Description"];
export type Images = Schemas["Images"];
export type Score = Schemas["Score"];
export type Trained = Schemas["Trained"];

export type Viewpoint = Required<Schemas["Viewpoint"]>;
export type Notation = Required<Pick<Schemas["TraceRequest"], "notation" | "samples_as">>;
export type Explorer = Viewpoint["page"];
export type RacePlan = Required<Schemas["RacePlan"]>;

/** An experiment and how it is looked at: what a file, a link and a lesson's scene all hold. */
export interface Opened {
  experiment: Experiment;
  viewpoint: Partial<Viewpoint>;
  run?: Schemas["SavedRun"] | null;
  race?: RacePlan | null;
}
export type Computation = Required<Schemas["Computation"]>;
export interface OpenedGraph {
  graph: Computation;
  viewpoint: Partial<Viewpoint>;
}
export type Viewed = (Opened & { graph?: null }) | (OpenedGraph & { run?: null; race?: null });

export type Stage = Pick<Schemas["Stage"], "shapes" | "depth"> & Viewed;
export type LessonScene = Omit<Schemas["ShownScene"], keyof Opened | "graph" | "moves"> &
  Viewed & { moves: Stage[] };
export type Lesson = { title: string; scenes: LessonScene[]; notes: string[] };
export type TableData = Schemas["TableData"];
export type ProblemName = NonNullable<Schemas["ProblemRequest"]["kind"]>;
export type ProblemRequest = Schemas["ProblemRequest"];
export type Problem = Schemas["Problem"];
export type Blank = Schemas["Blank"];
export type Homework = Required<Schemas["Homework"]> & { id: string };
/** By a blank's label. */
export type Answers = Record<string, string>;

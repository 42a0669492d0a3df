/** Calls to the server, each typed by its path. */
import createClient from "openapi-fetch";
import { hosting } from "../hosting/hosting";
import type { paths } from "../model/schema";
import type {
  Choices,
  Computation,
  Experiment,
  Homework,
  Lesson,
  Schemas,
  Trace,
  Viewed,
} from "../model/types";
import { Outgoing, send, Unreachable } from "./transport";

type Posts = { [P in keyof paths]: NonNullable<paths[P]["post"]> };
export type TableQuery = Posts["/api/data/preview"]["parameters"]["query"];
export type ExportForm = Posts["/api/export/{form}"]["parameters"]["path"]["form"];
export type Paper = Posts["/api/homework/{paper}"]["parameters"]["path"]["paper"];

// Addresses are relative, so that the page works under any path prefix. With no server, nothing
// is sent, and the page may have no address to be relative to.
const { GET, POST } = createClient<paths>({
  baseUrl: hosting ? "http://hosted.invalid" : ".",
  fetch: send,
  Request: Outgoing,
});

/** `send` has thrown any refusal. What is not JSON came from something other than the server. */
const answer = <T>(asked: Promise<{ data?: T }>) =>
  asked.then(
    ({ data }) => data ?? Promise.reject(new Unreachable()),
    (error) => Promise.reject(error instanceof SyntaxError ? new Unreachable() : error),
  );

async function attachment(asked: Promise<{ response: Response }>): Promise<File> {
  const { response } = await asked;
  const name = response.headers.get("Content-Disposition")?.split('"')[1] ?? "export";
  const content = await response.blob();
  return new File([content], name, { type: content.type });
}

/** A file goes as its bytes, which the schema calls text. */
const upload = (file: Blob) => ({ body: "", bodySerializer: () => file });
const UNREAD = { parseAs: "stream" } as const;

// The casts say that an answer has every field, where a request may leave some out.
export const api = {
  health: () => answer(GET("/api/health")),
  choices: () => answer(GET("/api/choices")) as Promise<Choices>,
  presets: () => answer(GET("/api/presets")),

  trace: (body: Schemas["TraceRequest"]) =>
    answer(POST("/api/trace", { body })) as Promise<Omit<Trace, "digits">>,
  edit: (body: Schemas["EditRequest"]) =>
    answer(POST("/api/edit", { body })) as Promise<{
      experiment: Experiment;
      notes: string[];
      trace: Omit<Trace, "digits"> | null;
    }>,
  explain: (body: Schemas["ExplainRequest"]) => answer(POST("/api/explain", { body })),
  explainAll: (body: Schemas["TraceRequest"]) => answer(POST("/api/explain/all", { body })),
  check: (body: Schemas["CheckRequest"]) => answer(POST("/api/gradient-check", { body })),
  compare: (body: Schemas["CompareRequest"]) => answer(POST("/api/compare", { body })),

  graphExamples: () => answer(GET("/api/graph/examples")),
  graphTrace: (body: Schemas["GraphRequest"]) => answer(POST("/api/graph/trace", { body })),
  graphExplain: (body: Schemas["CellRequest"]) => answer(POST("/api/graph/explain", { body })),
  graphExplainAll: (body: Schemas["GraphRequest"]) =>
    answer(POST("/api/graph/explain/all", { body })),
  graphCheck: (body: Schemas["GraphCheckRequest"]) =>
    answer(POST("/api/graph/gradient-check", { body })),
  graphEdit: (body: Schemas["GraphEditRequest"]) =>
    answer(POST("/api/graph/edit", { body })) as Promise<Computation>,
  descend: (body: Computation) => answer(POST("/api/graph/descend", { body })),
  landscape: (body: Computation) => answer(POST("/api/graph/landscape", { body })),
  asGraph: (body: Schemas["AsGraphRequest"]) =>
    answer(POST("/api/graph/of-network", { body })) as Promise<{
      graph: Computation;
      notes: string[];
    }>,
  graphExport: (form: ExportForm, body: Schemas["GraphExportRequest"]) =>
    attachment(POST("/api/graph/export/{form}", { params: { path: { form } }, body, ...UNREAD })),

  train: (body: Schemas["TrainRequest"]) => answer(POST("/api/train", { body })),
  frames: (body: Schemas["FramesRequest"]) => answer(POST("/api/train/frames", { body })),
  race: (body: Schemas["RaceRequest"]) => answer(POST("/api/race", { body })),
  predict: (body: Schemas["PredictRequest"]) => answer(POST("/api/predict", { body })),

  sets: () => answer(GET("/api/data/sets")),
  describe: (body: Schemas["DescribeRequest"]) => answer(POST("/api/data/describe", { body })),
  fit: (body: Schemas["FitRequest"]) =>
    answer(POST("/api/data/fit", { body })) as Promise<Experiment>,
  preview: (file: Blob, query: TableQuery) =>
    answer(POST("/api/data/preview", { params: { query }, ...upload(file) })) as Promise<
      Required<Schemas["Preview"]>
    >,
  store: (body: Schemas["StoreRequest"]) => answer(POST("/api/data/store", { body })),

  open: (file: Blob) =>
    answer(POST("/api/open", upload(file))) as Promise<Viewed & { notes: string[] }>,
  export: (form: ExportForm, body: Schemas["ExportRequest"]) =>
    attachment(POST("/api/export/{form}", { params: { path: { form } }, body, ...UNREAD })),
  exportPage: (file: Blob) => attachment(POST("/api/export/page", { ...upload(file), ...UNREAD })),
  exportHistory: (history: Schemas["Score"][]) =>
    attachment(POST("/api/export/history", { body: { history }, ...UNREAD })),

  lessons: () => answer(GET("/api/lessons")),
  lesson: (name: string) =>
    answer(GET("/api/lessons/{name}", { params: { path: { name } } })) as Promise<Lesson>,
  openLesson: (file: unknown) =>
    answer(POST("/api/lessons/open", { body: file as never })) as Promise<Lesson>,
  shapes: (body: Schemas["ShapesRequest"]) => answer(POST("/api/tools/shapes", { body })),
  collapse: (body: Experiment) => answer(POST("/api/tools/collapse", { body })),
  depth: (body: Schemas["DepthRequest"]) => answer(POST("/api/tools/depth", { body })),

  problemKinds: () => answer(GET("/api/practice")),
  problem: (body: Schemas["ProblemRequest"]) => answer(POST("/api/practice/problem", { body })),
  mark: (body: Schemas["MarkRequest"]) => answer(POST("/api/practice/mark", { body })),
  findBug: (body: Schemas["WorkRequest"]) => answer(POST("/api/check", { body })),
  paper: (paper: Paper, body: Schemas["PrintRequest"]) =>
    attachment(POST("/api/homework/{paper}", { params: { path: { paper } }, body, ...UNREAD })),
  openHomework: (file: Blob) =>
    answer(POST("/api/homework/open", upload(file))) as Promise<Homework>,
  sheet: (body: Schemas["SheetRequest"]) => answer(POST("/api/homework/sheet", { body })),
  handIn: (body: Schemas["HandInRequest"]) => answer(POST("/api/homework/hand-in", { body })),
  collect: (body: Schemas["CollectRequest"]) => answer(POST("/api/homework/collect", { body })),
  markClass: (body: Schemas["MarksRequest"]) => answer(POST("/api/homework/marks", { body })),
};

/** Calls to the server. Addresses are relative, so the page works under any path prefix. */
import { signal } from "@preact/signals";
import type {
  Choices,
  Comparison,
  Experiment,
  Explanation,
  Lesson,
  Opened,
  Preset,
  Schemas,
  Trace,
} from "../model/types";

import { jsonWithTables } from "./tables";

const MOST_RETRIES = 60;
const OVERDUE_MS = 1500;
const PATIENCE_MS = 60_000;

/** The server understood, and said no. The message is in the user's language. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly code: string,
  ) {
    super(message);
  }
}

export class Unreachable extends Error {}

/** How many requests the server has kept waiting for long. */
export const overdue = signal(0);

export const sleep = (ms: number) => new Promise((wake) => setTimeout(wake, ms));

/** The server keeps nothing, so any request may be sent again. */
async function exchange(address: string, body?: BodyInit) {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const ask = async () => {
    const response = await fetch(address, { method: body ? "POST" : "GET", body, signal });
    return new Response(await response.arrayBuffer(), response); // a cut may come mid-answer
  };
  return ask()
    .catch(ask)
    .catch(() => null);
}

export async function send(path: string, lang: string, body?: BodyInit): Promise<Response> {
  const address = `api/${path}${path.includes("?") ? "&" : "?"}lang=${lang}`;
  let isOverdue = false;
  const timer = setTimeout(() => {
    isOverdue = true;
    overdue.value++;
  }, OVERDUE_MS);
  let response = await exchange(address, body);
  for (let tries = 0; response?.headers.has("Retry-After") && tries < MOST_RETRIES; tries++) {
    // At a random moment, so that a whole class does not come back at once.
    await sleep((500 + 1000 * Math.random()) * (Number(response.headers.get("Retry-After")) || 1));
    response = await exchange(address, body);
  }
  clearTimeout(timer);
  if (isOverdue) overdue.value--;
  if (response?.ok) return response;
  if (response?.headers.has("Retry-After")) throw new Unreachable();
  const refusal: Schemas["Refusal"] | null = await response?.json().catch(() => null);
  throw refusal?.code ? new Refusal(refusal.message, refusal.code) : new Unreachable();
}

async function answer<T>(response: Promise<Response>): Promise<T> {
  return (await response).json().catch(() => Promise.reject(new Unreachable()));
}

const get =
  <T>(path: string) =>
  (lang: string) =>
    answer<T>(send(path, lang));

/** A server that does not hold an uploaded table gets the same request again, with the table. */
export async function sendJson(path: string, lang: string, body: unknown): Promise<Response> {
  try {
    return await send(path, lang, JSON.stringify(body));
  } catch (error) {
    if (!(error instanceof Refusal && error.code === "table_missing")) throw error;
    return send(path, lang, await jsonWithTables(body));
  }
}

const post =
  <Body, T>(path: string) =>
  (lang: string, body: Body) =>
    answer<T>(sendJson(path, lang, body));

export const api = {
  health: get<Schemas["Health"]>("health"),
  choices: get<Choices>("choices"),
  presets: get<Preset[]>("presets"),
  trace: post<Schemas["TraceRequest"], Omit<Trace, "digits">>("trace"),
  edit: post<Schemas["EditRequest"], { experiment: Experiment; notes: string[] }>("edit"),
  explain: post<Schemas["ExplainRequest"], Explanation>("explain"),
  check: post<Schemas["CheckRequest"], Schemas["CheckReport"]>("gradient-check"),
  train: post<Schemas["TrainRequest"], Schemas["Trained"]>("train"),
  race: post<Schemas["RaceRequest"], Schemas["Race"]>("race"),
  predict: post<Schemas["PredictRequest"], Schemas["Prediction"]>("predict"),
  sets: get<Schemas["BuiltinSet"][]>("data/sets"),
  describe: post<Schemas["DescribeRequest"], Schemas["Description"]>("data/describe"),
  fit: post<Schemas["FitRequest"], Experiment>("data/fit"),
  preview: (lang: string, file: Blob, query: URLSearchParams) =>
    answer<Required<Schemas["Preview"]>>(send(`data/preview?${query}`, lang, file)),
  store: post<Schemas["StoreRequest"], Schemas["Stored"]>("data/store"),
  open: (lang: string, file: Blob) =>
    answer<Opened & { notes: string[] }>(send("open", lang, file)),
  lessons: get<Schemas["LessonEntry"][]>("lessons"),
  lesson: (lang: string, name: string) => get<Lesson>(`lessons/${encodeURIComponent(name)}`)(lang),
  openLesson: post<unknown, Lesson>("lessons/open"),
  shapes: post<Schemas["ShapesRequest"], Schemas["Shapes"]>("tools/shapes"),
  collapse: post<Experiment, Schemas["Collapse"]>("tools/collapse"),
  depth: post<Schemas["DepthRequest"], Schemas["Depth"]>("tools/depth"),
  problemKinds: get<Schemas["ProblemKind"][]>("practice"),
  problem: post<{ kind: string; seed: number }, Schemas["Problem"]>("practice/problem"),
  mark: post<{ kind: string; seed: number; answers: Record<string, string> }, Schemas["Marked"]>(
    "practice/mark",
  ),
  markClass: (lang: string, file: Blob, query: URLSearchParams) =>
    answer<Schemas["ClassMarks"]>(send(`homework/mark?${query}`, lang, file)),
  compare: post<Schemas["CompareRequest"], Comparison>("compare"),
};

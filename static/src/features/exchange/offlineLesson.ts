/** A lesson as one page that needs no server. It is played through out of sight, and all that it
 * asks for is recorded. */
import { api } from "../../api/client";
import { listeners } from "../../api/transport";
import { type Hosting, OFFLINE_LESSON, type Recording } from "../../hosting/hosting";
import type { Schemas, Trace } from "../../model/types";
import { language, t, usualDigits, usualNotation } from "../../preferences";
import { save } from "../../ui/download";
import { tell } from "../../ui/status";
import type { Visit } from "../course/tour";
import { offStage } from "./offStage";
import { pressesOf } from "./picture";

export async function saveLessonOffline(from: Visit) {
  const byRequest = new Map<string, Recording>();
  async function record(path: string, asked: () => object, response: Response) {
    const [body, answer] = [timeless(path, asked()), await response.json().catch(() => null)];
    byRequest.set(JSON.stringify([path, body]), { path, body, answer });
  }
  const progress = () => tell(t("ui.export.offline.progress", { count: byRequest.size }));
  listeners.add(record);
  try {
    await offStage("slide", async ({ show }) => {
      for await (const view of pressesOf(from)) await show(view).then(progress);
    });
    for (const { path, body, answer } of [...byRequest.values()]) {
      if (path !== "trace") continue;
      const first_units = (answer as Trace).layers.map(({ first }) => first);
      const by = body?.by === "unit" ? "layer" : "unit";
      await api.trace({ ...(body as Schemas["TraceRequest"]), by, first_units });
    }
  } finally {
    listeners.delete(record);
  }
  const recordings = [...byRequest.values()].filter(({ path }) => !path.endsWith("explain"));
  const explained = new Map<string, Recording>();
  for (const pass of recordings) {
    const wanted = explaining(pass);
    const key = JSON.stringify(wanted?.body);
    if (wanted && !explained.has(key))
      explained.set(key, { ...wanted, by_quantity: await wanted.ask() });
    progress();
  }
  const hosting: Hosting = {
    recordings: [
      { path: `lessons/${OFFLINE_LESSON}`, answer: from.lesson },
      ...recordings,
      ...explained.values(),
    ],
    preferences: {
      language: language.peek(),
      digits: usualDigits.peek(),
      notation: usualNotation.peek(),
    },
  };
  save(await api.exportPage(new Blob([JSON.stringify(hosting)])));
  tell(t("ui.export.offline.done"));
}

/** How far a running slice goes depends on the clock, so a recorded one will do for any. */
function timeless(path: string, body?: object): Recording["body"] {
  const { steps, frames, stretches, ...rest } = (body ?? {}) as Schemas["FramesRequest"];
  return path === "train/frames" ? rest : { ...body };
}

/** The request for all the explanations of a recorded pass, and the fields by which they are found. */
function explaining({ path, body }: Recording) {
  const { by, sample, window, first_units, include, partial, inside, unfolded, ...kept } =
    body ?? {};
  if (path === "trace")
    return {
      path: "explain",
      body: kept,
      ask: () => api.explainAll(body as Schemas["TraceRequest"]),
    };
  if (path === "graph/trace")
    return {
      path: "graph/explain",
      body: kept,
      ask: () => api.graphExplainAll(body as Schemas["GraphRequest"]),
    };
}

/** A static site's Python, in its worker. It is started when first wanted, and again after a failure. */
import { signal } from "@preact/signals";
import { rootOfPage } from "../hosting/files";
import type { EngineFiles } from "../hosting/hosting";
import type { Asked, Told } from "../hosting/worker";

/** While it starts: the share of it that has arrived. */
export const arrived = signal<number | null>(null);

const waiting = new Map<number, (response: Response | null) => void>();
let worker: Worker | null = null;
let lastId = 0;

export function startEngine(engine: EngineFiles): Worker {
  if (worker) return worker;
  const root = rootOfPage();
  worker = new Worker(root + engine.worker, { type: "module" });
  arrived.value = 0;
  worker.onerror = stop;
  worker.onmessage = ({ data: told }: MessageEvent<Told>) => {
    if ("id" in told) {
      waiting.get(told.id)?.(new Response(told.body, told));
      waiting.delete(told.id);
    } else if ("loaded" in told) arrived.value = told.loaded / engine.size;
    else if ("failure" in told) {
      console.error(told.failure);
      stop();
    } else {
      arrived.value = null;
      // Only now, so that nothing is downloaded twice.
      navigator.serviceWorker?.register("keeper.js").catch(() => {});
    }
  };
  worker.postMessage({ engine, root });
  return worker;
}

function stop() {
  worker?.terminate();
  [worker, arrived.value] = [null, null];
  for (const settle of waiting.values()) settle(null);
  waiting.clear();
}

/** Null where it could not be started, or has failed. */
export function askEngine(engine: EngineFiles, request: Omit<Asked, "id">) {
  return new Promise<Response | null>((settle) => {
    waiting.set(++lastId, settle);
    startEngine(engine).postMessage({ ...request, id: lastId });
  });
}

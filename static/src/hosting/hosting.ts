/** Where answers come from, when it is not a server. A static site has Python in a worker, and some
 * recordings to begin with. An offline page has only recordings. */
import type { Homework, Viewed } from "../model/types";

/** It answers each request that has its `body`'s fields: with one answer, or one for each quantity. */
export interface Recording {
  path: string;
  lang?: string;
  body?: Record<string, unknown> | null;
  answer?: unknown;
  by_quantity?: Record<string, unknown>;
}

export interface EngineFiles {
  worker: string;
  files: Record<"loader" | "glue" | "wasm" | "standard" | "libraries" | "package", string>;
  /** What an offline page is made of, by where Python looks for it. */
  pageParts: Record<string, string>;
  /** What Pyodide's lock file says of it. */
  info: object;
  size: number;
}

export interface Hosting {
  recordings: Recording[];
  engine?: EngineFiles;
  /** Files of more recordings, by the language and path that call for them. */
  packs?: Record<string, string>;
  homeworks?: Homework[];
  /** What an offline page shows: a pass, or else its lesson. */
  start?: Viewed;
  preferences?: Record<string, unknown>;
}

export const hosting = (globalThis as { hosting?: Hosting }).hosting;
export const isOffline = Boolean(hosting && !hosting.engine);
export const OFFLINE_LESSON = "saved";

/** Gets one request to the server and its answer back, through cuts and queues. */
import { signal } from "@preact/signals";
import { hosting } from "../hosting/hosting";
import type { Schemas } from "../model/types";
import { language } from "../preferences";
import { askHosted, pathOf } from "./hosted";
import { jsonWithTables } from "./tables";

const MOST_RETRIES = 60;
const OVERDUE_MS = 1500;
const PATIENCE_MS = 60_000;

/** The server understood, and said no. The message is in the user's language. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly code: string,
    readonly where: (string | number)[] = [],
  ) {
    super(message);
  }
}

export class Unreachable extends Error {}

/** How many requests the server has kept waiting for long. */
export const overdue = signal(0);

/** They are told of each request and its answer. */
export const listeners = new Set<(path: string, body: () => object, answer: Response) => unknown>();

export const sleep = (ms: number) => new Promise((wake) => setTimeout(wake, ms));

/** The server keeps nothing, so any request may be sent again. */
async function exchange(address: URL, body?: string | Blob) {
  if (hosting) return askHosted(hosting, address, body);
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const ask = async () => {
    const response = await fetch(address, { method: body ? "POST" : "GET", body, signal });
    return new Response(await response.arrayBuffer(), response); // a cut may come mid-answer
  };
  return ask()
    .catch(ask)
    .catch(() => null);
}

async function accepted(address: URL, body?: string | Blob): Promise<Response> {
  let isOverdue = false;
  const timer = setTimeout(() => {
    if (hosting) return; // there is no connection to doubt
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
  throw refusal?.code
    ? new Refusal(refusal.message, refusal.code, refusal.where)
    : new Unreachable();
}

/** It keeps its body at hand. Reading that back would let a frame be drawn before it is sent. */
export class Outgoing extends Request {
  readonly content?: string | Blob;

  constructor(address: RequestInfo | URL, { body, ...options }: RequestInit = {}) {
    super(address, options);
    this.content = (body ?? undefined) as string | Blob | undefined;
  }
}

/** A server that does not hold an uploaded table gets the same request again, with the table. */
export async function send(request: Request): Promise<Response> {
  const address = new URL(request.url);
  address.searchParams.set("lang", language.peek());
  const body = (request as Outgoing).content;
  const parsed = () => typeof body === "string" && JSON.parse(body);
  const response = await accepted(address, body).catch(async (error) => {
    if (!(error instanceof Refusal && error.code === "table_missing")) throw error;
    return accepted(address, await jsonWithTables(parsed()));
  });
  for (const listener of listeners) await listener(pathOf(address), parsed, response.clone());
  return response;
}

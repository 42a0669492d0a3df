/** Waits and failures, as the user is told of them. No notice outlives what it is about. */

import { signal } from "@preact/signals";
import { api } from "../api/client";
import { patiently } from "../api/patience";
import { Refusal, sleep, Unreachable } from "../api/transport";
import { hosting } from "../hosting/hosting";
import { t } from "../preferences";

const [NEWS_MS, FAILURE_MS, LEAST_MS] = [7000, 12_000, 3000];

interface Notice {
  text: string;
  isFailure: boolean;
  /** It comes from something else than the user's latest action, so that does not end it. */
  lingers?: boolean;
}

export const waits = signal(0);
export const notice = signal<Notice | null>(null);

export async function waitFor<T>(work: Promise<T>): Promise<T> {
  waits.value = waits.peek() + 1;
  try {
    return await work;
  } finally {
    waits.value = waits.peek() - 1;
  }
}

export function describe(error: unknown): string {
  if (error instanceof Refusal) return error.message;
  if (error instanceof Unreachable) return t(hosting ? "ui.engine.failed" : "ui.unreachable");
  console.error(error);
  return t("ui.failed");
}

async function show(shown: Notice, until: (isShown: () => boolean) => Promise<unknown>) {
  const isShown = () => notice.peek() === shown;
  notice.value = shown;
  await until(isShown);
  if (isShown()) notice.value = null;
}

export const tell = (text: string) => void show({ text, isFailure: false }, () => sleep(NEWS_MS));

export const warn = (text: string) =>
  void show({ text, isFailure: true, lingers: true }, () => sleep(FAILURE_MS));

export function complain(error: unknown) {
  show({ text: describe(error), isFailure: true }, async (isShown) => {
    await sleep(error instanceof Unreachable ? LEAST_MS : FAILURE_MS);
    if (error instanceof Unreachable) await patiently(() => api.health(), isShown);
  });
}

/** The user has gone on. */
export function moveOn() {
  if (!notice.peek()?.lingers) notice.value = null;
}

/** For an action that stands alone, such as a download. */
export const attempt = (action: Promise<unknown>) => waitFor(action).then(moveOn, complain);

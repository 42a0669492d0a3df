/** Waits and failures, as the user is told of them. */
import { signal } from "@preact/signals";
import { Refusal, Unreachable } from "../api/client";
import { t } from "./preferences";

export const waits = signal(0);
export const notice = signal<{ text: string; isFailure: boolean } | null>(null);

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
  if (error instanceof Unreachable) return t("ui.unreachable");
  console.error(error);
  return t("ui.failed");
}

export function tell(text: string) {
  notice.value = { text, isFailure: false };
}

export function complain(error: unknown) {
  notice.value = { text: describe(error), isFailure: true };
}

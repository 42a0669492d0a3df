import { signal } from "@preact/signals";
import { Unreachable } from "../../api/client";

export const isReconnecting = signal(false);

export const sleep = (ms: number) => new Promise((wake) => setTimeout(wake, ms));

/** Asks only while the tab is visible, and until the server is back. Null once not `isWanted`. */
export async function patiently<T>(
  ask: () => Promise<T>,
  isWanted: () => boolean,
): Promise<T | null> {
  try {
    for (let delay = 200; ; delay = Math.min(2 * delay, 2000)) {
      while (document.hidden)
        await new Promise((wake) =>
          document.addEventListener("visibilitychange", wake, { once: true }),
        );
      if (!isWanted()) return null;
      try {
        return await ask();
      } catch (error) {
        if (!(error instanceof Unreachable)) throw error;
        isReconnecting.value = true;
        await sleep(delay);
      }
    }
  } finally {
    isReconnecting.value = false;
  }
}

import { sleep, Unreachable } from "./transport";

/** Asks until the server is back, or until the answer is no longer wanted: then it is null. */
export async function patiently<T>(
  ask: () => Promise<T>,
  isWanted: () => boolean,
  onCut: (error: Unreachable) => void = () => {},
): Promise<T | null> {
  for (let delay = 200; isWanted(); delay = Math.min(2 * delay, 2000)) {
    try {
      const answer = await ask();
      return isWanted() ? answer : null;
    } catch (error) {
      if (!isWanted()) break;
      if (!(error instanceof Unreachable)) throw error;
      onCut(error);
      await sleep(delay);
      await whenVisible();
    }
  }
  return null;
}

/** A hidden tab asks nothing. */
export async function whenVisible() {
  while (document.hidden)
    await new Promise((wake) =>
      document.addEventListener("visibilitychange", wake, { once: true }),
    );
}

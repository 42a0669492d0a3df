import { effect, signal } from "@preact/signals";
import { complain, waitFor } from "./status";

/** The answer to a question made of signals. An answer to an earlier question is dropped. */
export function answerTo<T>(ask: () => Promise<T> | null) {
  const answer = signal<T | null>(null);
  effect(() => {
    let isCurrent = true;
    const asked = ask();
    if (!asked) answer.value = null;
    else {
      waitFor(asked).then(
        (value) => {
          if (isCurrent) answer.value = value;
        },
        (error) => {
          if (!isCurrent) return;
          answer.value = null;
          complain(error);
        },
      );
    }
    return () => {
      isCurrent = false;
    };
  });
  return answer;
}

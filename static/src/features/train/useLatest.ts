import { useLayoutEffect, useState } from "preact/hooks";
import type { Asked } from "../../ui/useAnswer";
import { useAnswer } from "../../ui/useAnswer";
/** For a question that changes with every slice: one at a time, and then the latest. */
export function useLatest<T>(ask: (() => Promise<T>) | null, inputs: unknown[]): Asked<T> {
  const [asking, setAsking] = useState({ ask, inputs });
  const asked = useAnswer(asking.ask, [asking]);
  const isNew = inputs.some((input, i) => input !== asking.inputs[i]);
  useLayoutEffect(() => {
    if (isNew && (!asked.isStale || asked.failure)) setAsking({ ask, inputs });
  }, [isNew, asked]);
  return asked;
}

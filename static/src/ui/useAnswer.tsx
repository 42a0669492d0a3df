import type { ComponentChildren } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { patiently } from "../api/patience";
import { t } from "../preferences";
import { Note } from "./controls";
import { describe, waitFor } from "./status";

export interface Asked<T> {
  /** The latest that came. While `isStale`, it belongs to earlier inputs. */
  answer: T | null;
  isStale: boolean;
  failure: string | null;
}

const NOTHING = { answer: null, isStale: false, failure: null };

/** Asks whenever the inputs change, and through a cut until the server is back. */
export function useAnswer<T>(ask: (() => Promise<T>) | null, inputs: unknown[]): Asked<T> {
  const [asked, setAsked] = useState<Asked<T>>(NOTHING);
  useLayoutEffect(() => {
    if (!ask) return setAsked(NOTHING);
    let isCurrent = true;
    const wait = (failure: string | null) =>
      setAsked(({ answer }) => ({ answer, isStale: true, failure }));
    const fail = (error: unknown) => wait(describe(error));
    wait(null);
    patiently(
      () => waitFor(ask()),
      () => isCurrent,
      fail,
    ).then((answer) => isCurrent && setAsked({ answer, isStale: false, failure: null }), fail);
    return () => {
      isCurrent = false;
    };
  }, [!ask, ...inputs]);
  return ask ? asked : NOTHING;
}

export const Failure = ({ of: { failure } }: { of: Asked<unknown> }) =>
  failure && (
    <div role="alert">
      <Note icon="alert">{failure}</Note>
    </div>
  );

/** In place of a page that has not come yet. */
export function Pending({ on, children }: { on: Asked<unknown>; children?: ComponentChildren }) {
  return (
    <main class="blank">
      {on.failure ? <Failure of={on} /> : <p>{t("ui.working")}</p>}
      {children}
    </main>
  );
}

import { useContext, useLayoutEffect, useRef } from "preact/hooks";
import { OffStage } from "./hall";

export type Keys = Record<string, () => void>;

export const isHistoryKey = ({ ctrlKey, metaKey, key }: KeyboardEvent) =>
  (ctrlKey || metaKey) && /^[zy]$/i.test(key);

/** The key belongs to an input method, as does the Enter that ends a Korean syllable. Safari ends
 * the composition first, and then tells only by the key code. */
export const isComposing = (event: KeyboardEvent) => event.isComposing || event.keyCode === 229;

const EVEN_IN_A_FIELD = ["PageDown", "PageUp", "Escape"];

/** Keys are named as `event.key` names them, after `Ctrl+` and `Shift+` where those are held.
 * Keys that come `first` are taken before any others. */
export function useKeys(wanted: Keys, { first = false } = {}) {
  const latest = useRef(wanted);
  latest.current = useContext(OffStage) ? {} : wanted;
  useLayoutEffect(() => {
    const listening = new AbortController();
    let isTabbing = false;
    addEventListener("pointerdown", () => (isTabbing = false), listening);
    addEventListener(
      "keydown",
      (event) => {
        if (isComposing(event)) return;
        isTabbing ||= event.key === "Tab";
        const [keys, target] = [latest.current, event.target as Element];
        const isChord = event.ctrlKey || event.metaKey;
        const name = isChord
          ? `Ctrl+${event.shiftKey ? "Shift+" : ""}${event.key.toLowerCase()}`
          : event.key;
        // What was reached with Tab keeps its own keys. What was merely clicked does not.
        const isOwn =
          target.matches("textarea, input:not([type=checkbox]), dialog *") ||
          (isTabbing && target.matches(name === " " ? "button, summary, select, input" : "select"));
        const isSettled = isHistoryKey(event) && target.matches("[data-settles]:not(dialog *)");
        if (
          !first &&
          !event.defaultPrevented &&
          isTabbing &&
          target.matches("g[role=button]") &&
          (name === "Enter" || name === " ")
        ) {
          target.dispatchEvent(new MouseEvent("click", { bubbles: true }));
        } else if (
          !keys[name] ||
          event.defaultPrevented ||
          event.altKey ||
          (isOwn && !isSettled && !EVEN_IN_A_FIELD.includes(name))
        ) {
          return;
        } else keys[name]();
        if (name !== "Escape") event.preventDefault();
      },
      { signal: listening.signal, capture: first },
    );
    return () => listening.abort();
  }, []);
}

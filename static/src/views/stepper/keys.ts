import { useEffect } from "preact/hooks";
import { back, next, seek, togglePlay } from "../../state/player";
import { closePanel } from "../../state/pointer";

export type Keys = Record<string, () => void>;

// A presenter's clicker sends Page Up and Page Down.
export const PLAYER_KEYS: Keys = {
  ArrowRight: next,
  PageDown: next,
  ArrowLeft: back,
  PageUp: back,
  " ": togglePlay,
  Home: () => seek(0),
  End: () => seek(Infinity),
  Escape: closePanel,
};

const EVEN_IN_A_FIELD = ["PageDown", "PageUp", "Escape"];

/** Keys are named as `event.key` names them, after `Ctrl+` and `Shift+` where those are held.
 * Keys that come `first` are taken before any others. */
export function useKeys(keys: Keys, { first = false } = {}) {
  useEffect(() => {
    const listening = new AbortController();
    let isTabbing = false;
    addEventListener("pointerdown", () => (isTabbing = false), listening);
    addEventListener(
      "keydown",
      (event) => {
        isTabbing ||= event.key === "Tab";
        const target = event.target as Element;
        const isChord = event.ctrlKey || event.metaKey;
        const name = isChord
          ? `Ctrl+${event.shiftKey ? "Shift+" : ""}${event.key.toLowerCase()}`
          : event.key;
        // What was reached with Tab keeps its own keys. What was merely clicked does not.
        const isOwn =
          target.matches("textarea, input:not([type=checkbox]), dialog *") ||
          (isTabbing && target.matches(name === " " ? "button, summary, select, input" : "select"));
        if (
          !first &&
          isTabbing &&
          target.matches("g[role=button]") &&
          (name === "Enter" || name === " ")
        ) {
          target.dispatchEvent(new MouseEvent("click", { bubbles: true }));
        } else if (
          !keys[name] ||
          event.defaultPrevented ||
          event.altKey ||
          (isOwn && !EVEN_IN_A_FIELD.includes(name))
        ) {
          return;
        } else keys[name]();
        if (name !== "Escape") event.preventDefault();
      },
      { signal: listening.signal, capture: first },
    );
    return () => listening.abort();
  }, [keys]);
}

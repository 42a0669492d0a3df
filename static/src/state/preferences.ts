/** Choices that belong to the person and not to an experiment. */
import { signal } from "@preact/signals";
import {
  type Key,
  type Language,
  message,
  preferredLanguage,
  type Values,
} from "../model/messages";

/** A signal that this browser remembers, once it has been changed. */
export function remembered<T>(name: string, initial: T) {
  const key = `backprop-explorer:1:${name}`;
  const state = signal(initial);
  try {
    state.value = JSON.parse(localStorage.getItem(key) ?? "null") ?? initial;
    let saved = state.value;
    state.subscribe((value) => {
      if (value !== saved) localStorage.setItem(key, JSON.stringify(value));
      saved = value;
    });
  } catch {
    // A browser may deny storage, as it does to some iframes. The choice then lasts one visit.
  }
  return state;
}

export const language = remembered<Language>("language", preferredLanguage(navigator.languages));
export const theme = remembered<"system" | "light" | "dark">("theme", "system");
export const digits = remembered("digits", 3);
export const speed = remembered("speed", 1);

export const presenting = signal(false);

export const t = (key: Key, values?: Values) => message(language.value, key, values);

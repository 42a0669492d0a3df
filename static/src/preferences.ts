/** Choices that belong to the person and not to an experiment. */

import { signal } from "@preact/signals";
import { hosting, isOffline } from "./hosting/hosting";
import { type Key, type Language, message, preferredLanguage, type Values } from "./model/messages";
import type { Notation } from "./model/types";

const keyOf = (name: string) => `backprop-explorer:1:${name}`;

// A browser may deny storage, as it does to some iframes. A choice then lasts one visit.
export function recalled<T>(name: string): T | undefined {
  if (isOffline) return hosting?.preferences?.[name] as T; // those that its answers were made with
  try {
    return JSON.parse(localStorage.getItem(keyOf(name)) ?? "null") ?? undefined;
  } catch {}
}

function store(name: string, value: unknown) {
  if (isOffline) return;
  try {
    localStorage.setItem(keyOf(name), JSON.stringify(value));
  } catch {}
}

/** A signal that this browser remembers, once it has been changed. */
export function remembered<T>(name: string, initial: T) {
  const state = signal(recalled<T>(name) ?? initial);
  let stored = state.peek();
  state.subscribe((value) => {
    if (value !== stored) store(name, value);
    stored = value;
  });
  return state;
}

/** A record that all tabs add to. Each change starts from what is stored. */
export function shared<T>(name: string, initial: T) {
  const state = signal(recalled<T>(name) ?? initial);
  const latest = () => recalled<T>(name) ?? state.peek();
  addEventListener("storage", ({ key }) => {
    if (key === keyOf(name)) state.value = latest();
  });
  return {
    get value() {
      return state.value;
    },
    update(change: (present: T) => T) {
      state.value = change(latest());
      store(name, state.peek());
    },
  };
}

export const language = remembered<Language>("language", preferredLanguage(navigator.languages));
export const theme = remembered<"system" | "light" | "dark">("theme", "system");
export const usualDigits = remembered("digits", 3);
export const usualNotation = remembered<Notation>("notation", {
  notation: "da",
  samples_as: "columns",
});
export const speed = remembered("speed", 1);

export const presenting = signal(false);

export const t = (key: Key, values?: Values) => message(language.value, key, values);

/** The server's own catalogues, so that each sentence is written once. */
import en from "../../../app/backprop_explorer/messages/en.json";
import ko from "../../../app/backprop_explorer/messages/ko.json";

export type Key = keyof typeof en;
export type Values = Record<string, string | number>;

export const CATALOGUES = { en, ko } satisfies Record<string, Record<Key, string>>;
export type Language = keyof typeof CATALOGUES;

export function message(language: Language, key: Key, values: Values = {}): string {
  const catalogue: Record<string, string> = CATALOGUES[language];
  const text = (values.count === 1 && catalogue[`${key}.one`]) || catalogue[key];
  return text.replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

/** The first of a browser's languages that has a catalogue. */
export const preferredLanguage = (tags: readonly string[]) =>
  (tags.map((tag) => tag.split("-")[0]).find((code) => code in CATALOGUES) ?? "en") as Language;

/** What the server offers: examples, names and data sets. */
import { signal } from "@preact/signals";
import { api } from "../api/client";
import { isOffline } from "../hosting/hosting";
import type { Choices, Preset, Schemas } from "../model/types";
import { language } from "../preferences";

export const presets = signal<Preset[]>([]);
export const choices = signal<Choices | null>(null);
export const sets = signal<Schemas["BuiltinSet"][]>([]);

export async function loadCatalogue() {
  if (isOffline) return; // where nothing can be chosen
  const lang = language.peek();
  const loaded = await Promise.all([api.presets(), api.choices(), api.sets()]);
  if (lang === language.peek()) [presets.value, choices.value, sets.value] = loaded;
}

/** What the network says about a digit drawn on the pad. */
import { signal } from "@preact/signals";
import { api } from "../../api/client";
import { language } from "../preferences";
import { complain } from "../status";
import { shown } from "./run";

export const drawn = signal<number[] | null>(null);
export const guesses = signal<number[] | null>(null);

let isAsking = false;

/** One question at a time, and then one more if the drawing or the network has moved on. */
export async function guess() {
  const [inputs, network] = [drawn.value, shown.value?.network];
  if (!inputs || inputs.length !== network?.layers[0].weights[0].length) guesses.value = null;
  else if (!isAsking) {
    isAsking = true;
    try {
      guesses.value = (await api.predict(language.value, { network, inputs: [inputs] })).outputs[0];
    } catch (error) {
      return complain(error);
    } finally {
      isAsking = false;
    }
    if (inputs !== drawn.value || network !== shown.value?.network) guess();
  }
}

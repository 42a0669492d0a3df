/** What a running run and a race share: turn after turn, through cuts, until it is stopped. */
import { signal } from "@preact/signals";
import { patiently, whenVisible } from "../api/patience";
import { complain } from "../ui/status";
import type { History } from "./history";

const SAVE_EVERY_MS = 1000;

export function createLoop(history: History, save: () => Promise<void>) {
  const isOn = signal(false);
  const isReconnecting = signal(false);
  let latest = {}; // a newer start ends the loop of an older one

  function stop() {
    if (isOn.value) save();
    [isOn.value, isReconnecting.value] = [false, false];
  }

  /** A turn gives false when there is no more to do. */
  async function start(turn: (isWanted: () => boolean) => Promise<boolean>) {
    const mine = {};
    const isWanted = () => latest === mine && isOn.value;
    [latest, isOn.value] = [mine, true];
    try {
      for (let savedAt = performance.now(), goesOn = true; goesOn && isWanted(); ) {
        await whenVisible();
        await history.settled();
        const onCut = () => (isReconnecting.value = true);
        goesOn = (await patiently(() => turn(isWanted), isWanted, onCut)) ?? false;
        isReconnecting.value = false;
        if (performance.now() - savedAt < SAVE_EVERY_MS) continue;
        savedAt = performance.now();
        await save();
      }
    } catch (error) {
      complain(error);
    }
    if (isWanted()) stop();
  }

  return { isOn, isReconnecting, start, stop };
}

/** The user's own session. An embedded page has one too, which leaves the stored work alone. */

import { effect } from "@preact/signals";
import type { Data } from "../model/types";
import { recalled, remembered } from "../preferences";
import { isEmbedded, navigate, page } from "../ui/route";
import type { Pace } from "./runner";
import { createSession } from "./session";
import { browserStore } from "./storage";
import { readAsBefore } from "./version1";

export const own = createSession(
  isEmbedded
    ? { onGo: navigate }
    : { onGo: navigate, store: browserStore(), pace: remembered<Pace>("pace", "epochs") },
);

export const lastTable = remembered(
  "table-in-use",
  readAsBefore(recalled<Data>("last-table") ?? null),
);

effect(() => {
  if (page.value !== "lessons" && page.value !== "practice") own.page.value = page.value;
});

effect(() => {
  const data = own.training.setup.value?.data;
  if (data && "table" in data && !isEmbedded) lastTable.value = data;
});

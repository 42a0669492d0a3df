/** The standalone page's entry. The server puts its traces beside it in one HTML file. */
import { signal } from "@preact/signals";
import { render } from "preact";
import { OfflinePlayer } from "./features/stepper/OfflinePlayer";
import type { Trace } from "./model/types";
import { language } from "./preferences";
import { PlayerContext } from "./session/context";
import { createPlayer } from "./session/player";
import { readDoubleClicksAsOne } from "./ui/clicks";
import { lightWhatIsPointedAt } from "./ui/pointing";
import "./app/index.css";

const played = JSON.parse(document.getElementById("played")?.textContent ?? "");
const [unit, layer] = ["unit", "layer"].map((by) => ({
  ...played.traces[by],
  digits: played.digits,
}));
const trace = signal<Trace>(played.by === "unit" ? unit : layer);
const player = createPlayer(trace);
language.value = played.lang;
player.goTo({ step: played.step });
lightWhatIsPointedAt();
readDoubleClicksAsOne();
render(
  <PlayerContext.Provider value={player}>
    <OfflinePlayer traces={{ unit, layer }} trace={trace} />
  </PlayerContext.Provider>,
  document.getElementById("app") as HTMLElement,
);

/** The standalone page's entry. The server puts what it plays beside it in one HTML file. */
import { computed, signal } from "@preact/signals";
import { render } from "preact";
import { OfflineGraph } from "./features/graph/OfflineGraph";
import { OfflinePlayer } from "./features/stepper/OfflinePlayer";
import { graphMomentAt, type Picture } from "./model/graph/moment";
import { type Moment, momentAt } from "./model/moment";
import type { Trace } from "./model/types";
import { language } from "./preferences";
import { PlayerContext } from "./session/context";
import { createPlayer } from "./session/player";
import { readDoubleClicksAsOne } from "./ui/clicks";
import { lightWhatIsPointedAt } from "./ui/pointing";
import "./app/index.css";

const played = JSON.parse(document.getElementById("played")?.textContent ?? "");
const { digits } = played;

function network() {
  const [unit, layer] = ["unit", "layer"].map((by) => ({ ...played.traces[by], digits }));
  const trace = signal<Trace>(played.by === "unit" ? unit : layer);
  const player = createPlayer<Moment>(trace, momentAt);
  const view = <OfflinePlayer traces={{ unit, layer }} trace={trace} moment={player.moment} />;
  return { player, view };
}

function graph() {
  const { program, pictures } = played;
  const inside = signal<number>(played.inside);
  const picture = computed((): Picture => ({ ...pictures[inside.value], digits }));
  const player = createPlayer(picture, graphMomentAt);
  const groups = Object.keys(pictures).map(Number);
  return { player, view: <OfflineGraph {...{ program, groups, inside }} moment={player.moment} /> };
}

const { player, view } = played.pictures ? graph() : network();
language.value = played.lang;
player.goTo({ step: played.step });
lightWhatIsPointedAt();
readDoubleClicksAsOne();
render(
  <PlayerContext.Provider value={player}>{view}</PlayerContext.Provider>,
  document.getElementById("app") as HTMLElement,
);

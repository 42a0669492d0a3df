import { effect } from "@preact/signals";
import { render } from "preact";
import { startEngine } from "./api/engine";
import { App } from "./app/App";
import { acceptDroppedFiles } from "./features/exchange/opening";
import { type EngineFiles, hosting, isOffline, OFFLINE_LESSON } from "./hosting/hosting";
import { language, theme } from "./preferences";
import { own } from "./session/own";
import { readDoubleClicksAsOne } from "./ui/clicks";
import { returnFocusAfterEscape } from "./ui/focus";
import { lightWhatIsPointedAt } from "./ui/pointing";
import { hidden, isEmbedded, navigate } from "./ui/route";
import { waits } from "./ui/status";
import "./app/index.css";

const IDLE_MS = 100;

effect(() => {
  document.documentElement.lang = language.value;
  document.documentElement.dataset.theme = theme.value;
});
lightWhatIsPointedAt();
readDoubleClicksAsOne();
returnFocusAfterEscape();
if (!isOffline) acceptDroppedFiles();
document.documentElement.dataset.hide = hidden.join(" ");
document.documentElement.toggleAttribute("data-embedded", isEmbedded);
document.documentElement.toggleAttribute("data-offline", isOffline);

/** A site fetches Python once its first picture is up, so that the two do not compete. */
function startEngineWhenIdle(engine: EngineFiles) {
  const timer = setInterval(() => {
    if (waits.peek()) return;
    clearInterval(timer);
    startEngine(engine);
  }, IDLE_MS);
}

async function start(app: HTMLElement) {
  if (hosting?.start) await own.open(hosting.start);
  else if (isOffline && !location.hash.startsWith(`#lessons/${OFFLINE_LESSON}/`))
    navigate("lessons", OFFLINE_LESSON);
  render(<App />, app);
  if (hosting?.engine) startEngineWhenIdle(hosting.engine);
}

const app = document.getElementById("app"); // which is gone, in a browser that is too old
if (app) start(app);

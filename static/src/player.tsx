/** The standalone page's entry. The server puts its traces beside it in one HTML file. */
import { render } from "preact";
import { stepId, trace } from "./state/player";
import { digits, language } from "./state/preferences";
import { lightWhatIsPointedAt } from "./views/common/pointing";
import { Player } from "./views/stepper/Player";
import "./styles/index.css";

const played = JSON.parse(document.getElementById("played")?.textContent ?? "");
[language.value, digits.value] = [played.lang, played.digits];
[trace.value, stepId.value] = [played.traces[played.by], played.step];
lightWhatIsPointedAt();
render(<Player traces={played.traces} />, document.getElementById("app") as HTMLElement);

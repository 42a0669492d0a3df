import { effect } from "@preact/signals";
import { render } from "preact";
import { followLinks } from "./state/exchange/opening";
import { language, theme } from "./state/preferences";
import { hidden } from "./state/route";
import { start } from "./state/startup";
import { App } from "./views/App";
import { lightWhatIsPointedAt } from "./views/common/pointing";
import "./styles/index.css";

effect(() => {
  document.documentElement.lang = language.value;
  document.documentElement.dataset.theme = theme.value;
});
lightWhatIsPointedAt();
document.documentElement.dataset.hide = hidden.join(" ");
start().then(followLinks);
render(<App />, document.getElementById("app") as HTMLElement);

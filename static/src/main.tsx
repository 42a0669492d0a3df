import { effect } from "@preact/signals";
import { render } from "preact";
import { language, theme } from "./state/preferences";
import { start } from "./state/session";
import { App } from "./views/App";
import { lightWhatIsPointedAt } from "./views/common/pointing";
import "./styles/index.css";

effect(() => {
  document.documentElement.lang = language.value;
  document.documentElement.dataset.theme = theme.value;
});
lightWhatIsPointedAt();
start();
render(<App />, document.getElementById("app") as HTMLElement);

import { effect } from "@preact/signals";
import { render } from "preact";
import { App } from "./app/App";
import { acceptDroppedFiles } from "./features/exchange/opening";
import { language, theme } from "./preferences";
import { readDoubleClicksAsOne } from "./ui/clicks";
import { returnFocusAfterEscape } from "./ui/focus";
import { lightWhatIsPointedAt } from "./ui/pointing";
import { hidden } from "./ui/route";
import "./app/index.css";

effect(() => {
  document.documentElement.lang = language.value;
  document.documentElement.dataset.theme = theme.value;
});
lightWhatIsPointedAt();
readDoubleClicksAsOne();
returnFocusAfterEscape();
acceptDroppedFiles();
document.documentElement.dataset.hide = hidden.join(" ");
render(<App />, document.getElementById("app") as HTMLElement);

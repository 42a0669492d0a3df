import type { Key } from "../../model/messages";
import { collectScene } from "../../state/course/draft";
import { openFile } from "../../state/exchange/opening";
import { exportHistory, exportPass, exportScript, saveFile } from "../../state/exchange/saving";
import { t } from "../../state/preferences";
import { inView } from "../../state/route";
import { complain } from "../../state/status";
import { Menu } from "../common/controls";
import { FilePicker } from "../common/FilePicker";
import { savePng, saveSvg } from "./picture";

const fold = () => document.querySelector(".masthead details")?.removeAttribute("open");

function Item({ name, act }: { name: Key; act(): Promise<unknown> }) {
  return (
    <button
      type="button"
      onClick={() => {
        fold();
        act().catch(complain);
      }}
    >
      {t(name)}
    </button>
  );
}

export function FileMenu() {
  const isTraining = inView.value === "train";
  return (
    <Menu label={t("ui.file")}>
      <div class="items">
        <FilePicker
          label={t("ui.file.open")}
          onFile={(file) => {
            fold();
            openFile(file);
          }}
        />
        <Item name="ui.file.save" act={saveFile} />
        <Item name="ui.draft.add" act={collectScene} />
        <h3>{t(isTraining ? "ui.export.of_next_step" : "ui.export.of_pass")}</h3>
        <Item name="ui.export.html" act={() => exportPass("html")} />
        {!isTraining && <Item name="ui.export.svg" act={saveSvg} />}
        {!isTraining && <Item name="ui.export.png" act={savePng} />}
        <Item name="ui.export.latex" act={() => exportPass("latex")} />
        <Item name="ui.export.markdown" act={() => exportPass("markdown")} />
        {isTraining && <h3>{t("ui.export.of_run")}</h3>}
        {isTraining && <Item name="ui.export.history" act={exportHistory} />}
        <Item name="ui.export.numpy" act={() => exportScript("numpy")} />
        <Item name="ui.export.torch" act={() => exportScript("torch")} />
      </div>
    </Menu>
  );
}

export function acceptDroppedFiles() {
  addEventListener(
    "dragover",
    (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
  );
  addEventListener("drop", (event) => {
    const [file] = event.dataTransfer?.files ?? [];
    if (!file) return;
    event.preventDefault();
    openFile(file).catch(complain);
  });
}

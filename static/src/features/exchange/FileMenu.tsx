import type { ExportForm } from "../../api/client";
import type { Key } from "../../model/messages";
import type { Run } from "../../model/run";
import type { Trained, Viewed } from "../../model/types";
import { t } from "../../preferences";
import { inView } from "../../session/context";
import { own } from "../../session/own";
import type { Session } from "../../session/session";
import { Menu } from "../../ui/controls";
import { FilePicker } from "../../ui/FilePicker";
import { attempt, complain } from "../../ui/status";
import { collectScene } from "../course/shelf";
import { visit } from "../course/tour";
import { startMaking } from "../practice/making";
import { saveLessonOffline } from "./offlineLesson";
import { openFile } from "./opening";
import { saveLessonAsSlides, savePassAsSlides, savePng, saveSvg } from "./picture";
import { exportHistory, exportPass, exportTraining, saveFile } from "./saving";

const fold = () => document.querySelector(".masthead details")?.removeAttribute("open");

/** What is drawn `offStage` waits for the page to be idle, so it must not count as a wait itself. */
function Item({ name, act, isDrawn }: { name: Key; act(): Promise<unknown>; isDrawn?: boolean }) {
  return (
    <button
      type="button"
      onClick={() => {
        fold();
        if (isDrawn) act().catch(complain);
        else attempt(act());
      }}
    >
      {t(name)}
    </button>
  );
}

export function FileMenu() {
  return (
    <Menu label={t("ui.file")}>
      <div class="items">
        <FilePicker
          label={t("ui.file.open")}
          onFile={(file) => {
            fold();
            openFile(file).catch(complain);
          }}
        />
        {inView.value && <Exports session={inView.value} />}
        {(inView.value || visit.value) && <Pictures session={inView.value} />}
        <a
          class="hint"
          href={document.querySelector<HTMLLinkElement>("link[rel=license]")?.href}
          target="_blank"
          rel="noreferrer"
        >
          {t("ui.notices")}
        </a>
      </div>
    </Menu>
  );
}

function Pictures({ session }: { session: Session | null }) {
  const lesson = visit.value;
  return (
    <>
      <h3>{t("ui.export.of_view")}</h3>
      <Item isDrawn name="ui.export.svg" act={() => saveSvg(session)} />
      <Item isDrawn name="ui.export.png" act={() => savePng(session)} />
      {lesson && <Item isDrawn name="ui.export.offline" act={() => saveLessonOffline(lesson)} />}
      {lesson && <Item isDrawn name="ui.export.lesson" act={() => saveLessonAsSlides(lesson)} />}
    </>
  );
}

function Exports({ session }: { session: Session }) {
  const { page, stepper, training, graph } = session;
  const isTraining = page.value === "train";
  if (
    isTraining
      ? !training.setup.value || training.isBlank.value
      : !(page.value === "graph" ? graph : stepper).work.value
  )
    return null;
  const canMakeProblem = session === own && (page.value === "step" || page.value === "graph");
  const opened = () => session.snapshot() as Viewed;
  const ofRun = () => [training.run.peek() as Run, training.trained.peek() as Trained] as const;
  const script = (library: ExportForm) => () =>
    isTraining ? exportTraining(...ofRun(), library) : exportPass(opened(), library);
  return (
    <>
      <Item
        name={page.value === "graph" ? "ui.file.save.graph" : "ui.file.save"}
        act={() => saveFile(opened())}
      />
      <Item name="ui.draft.add" act={() => collectScene(session)} />
      {canMakeProblem && <Item name="ui.make" act={async () => startMaking(session)} />}
      <h3>{t(isTraining ? "ui.export.of_next_step" : "ui.export.of_pass")}</h3>
      <Item name="ui.export.html" act={() => exportPass(opened(), "html")} />
      {!isTraining && (
        <Item isDrawn name="ui.export.slides" act={() => savePassAsSlides(session)} />
      )}
      <Item name="ui.export.latex" act={() => exportPass(opened(), "latex")} />
      <Item name="ui.export.markdown" act={() => exportPass(opened(), "markdown")} />
      {isTraining && <h3>{t("ui.export.of_run")}</h3>}
      {isTraining && <Item name="ui.export.history" act={() => exportHistory(...ofRun())} />}
      <Item name="ui.export.numpy" act={script("numpy")} />
      <Item name="ui.export.torch" act={script("torch")} />
    </>
  );
}

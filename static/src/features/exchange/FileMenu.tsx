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
import { type Visit, visit } from "../course/tour";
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
        {inView.value && <Keeping session={inView.value} />}
        {visit.value && <OfLesson lesson={visit.value} />}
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
  return (
    <>
      <h3>{t("ui.export.of_view")}</h3>
      <Item isDrawn name="ui.export.svg" act={() => saveSvg(session)} />
      <Item isDrawn name="ui.export.png" act={() => savePng(session)} />
    </>
  );
}

const OfLesson = ({ lesson }: { lesson: Visit }) => (
  <>
    <h3>{t("ui.export.of_lesson")}</h3>
    <Item isDrawn name="ui.export.offline" act={() => saveLessonOffline(lesson)} />
    <Item isDrawn name="ui.export.lesson" act={() => saveLessonAsSlides(lesson)} />
  </>
);

const hasWork = ({ page, stepper, training, graph }: Session) =>
  page.value === "train"
    ? training.setup.value && !training.isBlank.value
    : (page.value === "graph" ? graph : stepper).work.value;

function Keeping({ session }: { session: Session }) {
  if (!hasWork(session)) return null;
  const page = session.page.value;
  const canMakeProblem = session === own && (page === "step" || page === "graph");
  return (
    <>
      <Item
        name={page === "graph" ? "ui.file.save.graph" : "ui.file.save"}
        act={() => saveFile(session.snapshot() as Viewed)}
      />
      <Item name="ui.draft.add" act={() => collectScene(session)} />
      {canMakeProblem && <Item name="ui.make" act={async () => startMaking(session)} />}
    </>
  );
}

function Exports({ session }: { session: Session }) {
  if (!hasWork(session)) return null;
  const { page, training } = session;
  const isTraining = page.value === "train";
  const opened = () => session.snapshot() as Viewed;
  const ofRun = () => [training.run.peek() as Run, training.trained.peek() as Trained] as const;
  const script = (library: ExportForm) => () =>
    isTraining ? exportTraining(...ofRun(), library) : exportPass(opened(), library);
  return (
    <>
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

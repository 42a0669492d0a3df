import { useEffect } from "preact/hooks";
import { CATALOGUES, type Language } from "../model/messages";
import { dialog, upload } from "../state/exchange/opening";
import { moment, pause } from "../state/player";
import { language, presenting, t } from "../state/preferences";
import { isChecking } from "../state/questions";
import { guest, PAGES, page } from "../state/route";
import { start, startFailure } from "../state/startup";
import { notice, waits } from "../state/status";
import { work } from "../state/workspace";
import { IconButton } from "./common/controls";
import { lazily } from "./common/lazily";
import { Presenting } from "./course/Presenting";
import { acceptDroppedFiles, FileMenu } from "./exchange/FileMenu";
import { EXPLORERS } from "./explorers";
import { GradientCheck } from "./stepper/GradientCheck";

const Lessons = lazily(async () => (await import("./course/Lessons")).Lessons);
const Practice = lazily(async () => (await import("./course/Practice")).Practice);

const TableDialog = lazily(async () => (await import("./exchange/TableDialog")).TableDialog, null);
const ShareDialog = lazily(async () => (await import("./exchange/ShareDialog")).ShareDialog, null);

const NOTICE_MS = 7000;

export function App() {
  useEffect(acceptDroppedFiles, []);
  return (
    <>
      <Header />
      <Page />
      {upload.value && <TableDialog />}
      {dialog.value && <ShareDialog />}
      <Presenting />
      <Waiting />
      <Notice />
    </>
  );
}

function Header() {
  const others = (Object.keys(CATALOGUES) as Language[]).filter((code) => code !== language.value);
  return (
    <header class="masthead">
      <h1>Backprop Explorer</h1>
      <nav>
        {PAGES.map((name) => (
          <a key={name} href={`#${name}`} aria-current={name === page.value && "page"}>
            {t(`ui.page.${name}`)}
          </a>
        ))}
      </nav>
      <div class="tools">
        <button type="button" onClick={() => (dialog.value = "share")}>
          {t("ui.share")}
        </button>
        <FileMenu />
        <button type="button" class="wide-only" onClick={() => (presenting.value = true)}>
          {t("ui.present")}
        </button>
        {others.map((code) => (
          <button type="button" key={code} lang={code} onClick={() => (language.value = code)}>
            {CATALOGUES[code]["ui.language"]}
          </button>
        ))}
      </div>
    </header>
  );
}

function Page() {
  useEffect(
    () => () => {
      pause();
      notice.value = null;
    },
    [page.value],
  );
  if (!moment.value || !work.value) {
    return (
      <main class="blank">
        <p>{startFailure.value ?? t("ui.working")}</p>
        {startFailure.value && (
          <button type="button" onClick={start}>
            {t("ui.retry")}
          </button>
        )}
      </main>
    );
  }
  if (guest.value && page.value in EXPLORERS) return <main class="blank" />; // until own work is back
  const View = { ...EXPLORERS, lessons: Lessons, practice: Practice }[page.value];
  return (
    <>
      <View moment={moment.value} work={work.value} />
      {isChecking.value && <GradientCheck moment={moment.value} />}
    </>
  );
}

const Waiting = () =>
  waits.value > 0 ? <div class="waiting" role="progressbar" aria-label={t("ui.working")} /> : null;

function Notice() {
  const shown = notice.value;
  const dismiss = () => (notice.value = null);
  useEffect(() => {
    if (!shown || shown.isFailure) return;
    const timer = setTimeout(dismiss, NOTICE_MS);
    return () => clearTimeout(timer);
  }, [shown]);
  return (
    <div role={shown?.isFailure ? "alert" : "status"}>
      {shown && (
        <div class="notice">
          {shown.text}
          <IconButton icon="close" label={t("ui.close")} onClick={dismiss} />
        </div>
      )}
    </div>
  );
}

import { useLayoutEffect } from "preact/hooks";
import { arrived } from "../api/engine";
import { overdue } from "../api/transport";
import { ExplorerOf } from "../features/course/Explorer";
import { Lessons } from "../features/course/Lessons";
import { Presenting } from "../features/course/Presenting";
import { FileMenu } from "../features/exchange/FileMenu";
import { upload, useLinks } from "../features/exchange/opening";
import { ShareDialog } from "../features/exchange/ShareDialog";
import { TableDialog } from "../features/exchange/TableDialog";
import { Practice } from "../features/practice/Practice";
import { isOffline } from "../hosting/hosting";
import { CATALOGUES, type Language } from "../model/messages";
import { language, presenting, t } from "../preferences";
import { loadCatalogue } from "../session/catalogue";
import { sharing } from "../session/files";
import { own } from "../session/own";
import { IconButton } from "../ui/controls";
import { PAGES, page } from "../ui/route";
import { moveOn, notice, waits } from "../ui/status";
import { Pending, useAnswer } from "../ui/useAnswer";
import { WayBack } from "./WayBack";

export function App() {
  const catalogue = useAnswer(() => loadCatalogue().then(() => true), [language.value]);
  const link = useLinks();
  useLayoutEffect(moveOn, [page.value]);
  return (
    <>
      {!isOffline && <Header />}
      {!catalogue.answer ? <Pending on={catalogue} /> : link ? <Pending on={link} /> : <Page />}
      {upload.value && <TableDialog key={upload.value} />}
      {sharing.value && <ShareDialog />}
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
        <button type="button" onClick={() => (sharing.value = "view")}>
          {t("ui.share")}
        </button>
        <FileMenu />
        <button type="button" class="not-on-phone" onClick={() => (presenting.value = true)}>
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
  const at = page.value;
  return (
    <>
      <WayBack />
      {at === "lessons" ? (
        <Lessons />
      ) : at === "practice" ? (
        <Practice />
      ) : (
        <ExplorerOf session={own} />
      )}
    </>
  );
}

function Waiting() {
  return (
    <>
      {waits.value + overdue.value > 0 && (
        <div class="waiting" role="progressbar" aria-label={t("ui.working")} />
      )}
      {waits.value > 0 && arrived.value !== null && (
        <p class="overdue starting" role="status">
          {t("ui.engine.starting")}
          <progress {...(arrived.value < 1 && { value: arrived.value })} />
        </p>
      )}
      {overdue.value > 0 && <p class="overdue">{t("ui.train.reconnecting")}</p>}
    </>
  );
}

function Notice() {
  const shown = notice.value;
  return (
    <div role={shown?.isFailure ? "alert" : "status"}>
      {shown && (
        <div class="notice">
          {shown.text}
          <IconButton icon="close" label={t("ui.close")} onClick={() => (notice.value = null)} />
        </div>
      )}
    </div>
  );
}

import { useState } from "preact/hooks";
import { encode } from "uqr";
import { hosting } from "../../hosting/hosting";
import { cellPath } from "../../model/heat";
import { isLoopback, isPrivate } from "../../model/link";
import type { Key } from "../../model/messages";
import { t } from "../../preferences";
import { inView } from "../../session/context";
import { sharing } from "../../session/files";
import { dataIn } from "../../session/stored";
import { Copyable } from "../../ui/Copyable";
import { Note, Toggle } from "../../ui/controls";
import { Dialog } from "../../ui/Dialog";
import { HIDEABLE, page, place } from "../../ui/route";
import { attempt } from "../../ui/status";
import { Failure, useAnswer } from "../../ui/useAnswer";
import { draftLinkText, isOnTheShelf, saveDraft } from "../course/shelf";
import { solutionIsOpen } from "../course/workedSolution";
import { homeworkAt, saveHomework } from "../homework/desk";
import { fitting, linkText, saveFile } from "./saving";

const QR_CAPACITY = 2953;

interface Shared {
  about: Key;
  /** The text of the file that the link holds, or else an address. */
  content: (() => Promise<string>) | string;
  save?: { name: Key; act(): Promise<unknown> };
}

/** A problem, and a page with no experiment on it, are shared by their address. */
function sharedNow(): Shared {
  if (sharing.value === "lesson") {
    const save = { name: "ui.draft.save", act: saveDraft } as const;
    return { about: "ui.draft.share.about", content: draftLinkText, save };
  }
  const isAtAProblem = page.value === "practice" && !solutionIsOpen.value;
  const homework = isAtAProblem && homeworkAt(place.value);
  if (homework) {
    const save = {
      name: "ui.homework.save_file",
      act: () => homework().then(saveHomework),
    } as const;
    return {
      about: "ui.homework.share.about",
      content: () => homework().then(JSON.stringify),
      save,
    };
  }
  const opened = !isAtAProblem && inView.value?.snapshot();
  if (opened) {
    const save = {
      name: opened.graph ? "ui.file.save.graph" : "ui.file.save",
      act: () => saveFile(opened),
    } as const;
    return { about: "ui.share.about", content: () => linkText(opened), save };
  }
  const isOnlyHere = page.value === "lessons" && isOnTheShelf(place.value[0]);
  const fragment = `#${[page.value, ...(isOnlyHere ? [] : place.value)].join("/")}`;
  return { about: "ui.share.about.page", content: fragment };
}

export function ShareDialog() {
  const [{ about, save, content }] = useState(sharedNow);
  const [hidden, setHidden] = useState<string[]>(["header"]);
  const asked = useAnswer(async () => {
    if (typeof content === "string") return { fragment: content, holds: [] };
    const text = await content();
    return { fragment: await fitting(text), holds: dataIn(text) };
  }, []);
  const { fragment, holds = [] } = asked.answer ?? {};
  const address = location.origin + location.pathname;
  const frame = `<iframe src="${address}?embed=${hidden.join(",")}${fragment}" title="Backprop Explorer" width="100%" height="640" style="border: 0"></iframe>`;
  const toggle = (part: string) => (on: boolean) =>
    setHidden(HIDEABLE.filter((other) => (other === part ? on : hidden.includes(other))));
  return (
    <Dialog title={t("ui.share")} onClose={() => (sharing.value = null)}>
      <Failure of={asked} />
      {holds.length > 0 && <Note>{holds.join(" ")}</Note>}
      {fragment === null && <Note icon="alert">{t("ui.share.too_large")}</Note>}
      {fragment && <Reach />}
      {fragment && (
        <div class="share">
          <div>
            <p class="sentence">{t(about)}</p>
            <Copyable label={t("ui.share.link")} text={address + fragment} />
            <Copyable label={t("ui.share.embed")} text={frame} />
            <fieldset class="controls" aria-label={t("ui.share.hide")}>
              <span class="caption">{t("ui.share.hide")}</span>
              {HIDEABLE.map((part) => (
                <Toggle
                  key={part}
                  label={t(`ui.share.hide.${part}`)}
                  value={hidden.includes(part)}
                  onChange={toggle(part)}
                />
              ))}
            </fieldset>
          </div>
          {(address + fragment).length <= QR_CAPACITY ? (
            <QrCode text={address + fragment} />
          ) : (
            <p class="hint">{t("ui.share.no_qr")}</p>
          )}
        </div>
      )}
      {save && (
        <div class="controls">
          <button
            type="button"
            class={fragment === null ? "primary" : ""}
            onClick={() => attempt(save.act())}
          >
            {t(save.name)}
          </button>
        </div>
      )}
    </Dialog>
  );
}

/** Where the link and the tag will not work for others, and what will. */
function Reach() {
  const { hostname, protocol } = location;
  const limit = isLoopback(hostname) ? "loopback" : isPrivate(hostname) ? "private" : null;
  if (!limit && protocol === "https:") return null;
  return (
    <Note icon="alert">
      {limit && t(`ui.share.${limit}`)}{" "}
      {limit === "loopback" && !hosting && (
        <>
          {t("ui.share.for_a_room")} <code>backprop-explorer --host 0.0.0.0</code>.{" "}
        </>
      )}
      {protocol !== "https:" && t("ui.share.insecure")}{" "}
      {t(hosting ? "ui.share.publish" : "ui.share.make_a_site")}{" "}
      {!hosting && <code>backprop-explorer site DIR</code>}
    </Note>
  );
}

function QrCode({ text }: { text: string }) {
  const { data, size } = encode(text, { ecc: "L", border: 4 });
  return (
    <svg class="qr" viewBox={`0 0 ${size} ${size}`} role="img" aria-label={t("ui.share.qr")}>
      <path
        d={data
          .flat()
          .map((isDark, i) => (isDark ? cellPath(i, size) : ""))
          .join("")}
      />
    </svg>
  );
}

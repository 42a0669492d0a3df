import { useEffect, useState } from "preact/hooks";
import { encode } from "uqr";
import { cellPath } from "../../model/heat";
import { isLoopback } from "../../model/link";
import { draftFragment, saveDraft } from "../../state/course/draft";
import { dialog } from "../../state/exchange/opening";
import { saveFile, shareFragment } from "../../state/exchange/saving";
import { t } from "../../state/preferences";
import { HIDEABLE } from "../../state/route";
import { complain } from "../../state/status";
import { Note, Toggle } from "../common/controls";
import { Dialog } from "../common/Dialog";

const QR_CAPACITY = 2953;

export function ShareDialog() {
  const isLesson = dialog.value === "share_lesson";
  const [fragment, setFragment] = useState<string | null | undefined>();
  const [hidden, setHidden] = useState<string[]>(["header"]);
  useEffect(
    () => void (isLesson ? draftFragment : shareFragment)().then(setFragment, complain),
    [],
  );
  const address = location.origin + location.pathname;
  const frame = `<iframe src="${address}?embed=${hidden.join(",")}${fragment}" title="Backprop Explorer" width="100%" height="640"></iframe>`;
  const toggle = (part: string) => (on: boolean) =>
    setHidden(HIDEABLE.filter((other) => (other === part ? on : hidden.includes(other))));
  return (
    <Dialog title={t("ui.share")} onClose={() => (dialog.value = null)}>
      {fragment === null && <Note icon="alert">{t("ui.share.too_large")}</Note>}
      {fragment && isLoopback(location.hostname) && (
        <Note icon="alert">
          {t("ui.share.loopback")} <code>backprop-explorer --host 0.0.0.0</code>
        </Note>
      )}
      {fragment && (
        <div class="share">
          <div>
            <p class="sentence">{t(isLesson ? "ui.draft.share.about" : "ui.share.about")}</p>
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
      <div class="controls">
        <button
          type="button"
          class={fragment === null ? "primary" : ""}
          onClick={() => (isLesson ? saveDraft : saveFile)().catch(complain)}
        >
          {t(isLesson ? "ui.draft.save" : "ui.file.save")}
        </button>
      </div>
    </Dialog>
  );
}

function Copyable({ label, text }: { label: string; text: string }) {
  const [copied, setCopied] = useState("");
  function copy({ currentTarget }: MouseEvent) {
    (currentTarget as Element).parentElement?.querySelector("input")?.select();
    // The newer clipboard API needs HTTPS, which a classroom's address does not have.
    if (document.execCommand("copy")) setCopied(text);
  }
  return (
    <div class="field">
      <span>{label}</span>
      <div class="copyable entry">
        <input
          readOnly
          aria-label={label}
          value={text}
          onFocus={({ currentTarget }) => currentTarget.select()}
        />
        <button type="button" onClick={copy}>
          {t(copied === text ? "ui.share.copied" : "ui.share.copy")}
        </button>
      </div>
    </div>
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

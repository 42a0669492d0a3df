import { useLayoutEffect } from "preact/hooks";
import { presenting, t } from "../../preferences";
import { inView } from "../../session/context";
import { Toggle } from "../../ui/controls";
import { returnFocus } from "../../ui/focus";

const stop = () => (presenting.value = false);

/** Full screen, with large type. Where a browser refuses full screen, the rest still applies. */
export function Presenting() {
  const [isOn, session] = [presenting.value, inView.value];
  useLayoutEffect(() => {
    if (!isOn) return;
    const [root, listening] = [document.documentElement, new AbortController()];
    root.classList.add("presenting");
    root.requestFullscreen?.().catch(() => {});
    document.addEventListener(
      "fullscreenchange",
      () => document.fullscreenElement || stop(),
      listening,
    );
    return () => {
      listening.abort();
      root.classList.remove("presenting");
      returnFocus();
      if (document.fullscreenElement) document.exitFullscreen();
    };
  }, [isOn]);
  if (!isOn) return null;
  return (
    <div class="presenter">
      {(session?.page.value === "step" || session?.page.value === "graph") && (
        <Toggle
          label={t("ui.predict")}
          value={session.playerInView.value.predicting.value}
          onChange={(on) => (session.playerInView.value.predicting.value = on)}
        />
      )}
      <button type="button" class="link" onClick={stop}>
        {t("ui.present.stop")}
      </button>
    </div>
  );
}

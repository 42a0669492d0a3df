import { useEffect } from "preact/hooks";
import { predicting } from "../../state/player";
import { presenting, t } from "../../state/preferences";
import { inView } from "../../state/route";
import { Toggle } from "../common/controls";

const stop = () => (presenting.value = false);

/** Full screen, with large type. Where a browser refuses full screen, the rest still applies. */
export function Presenting() {
  const isOn = presenting.value;
  useEffect(() => {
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
      if (document.fullscreenElement) document.exitFullscreen();
    };
  }, [isOn]);
  if (!isOn) return null;
  return (
    <div class="presenter">
      {inView.value === "step" && (
        <Toggle
          label={t("ui.predict")}
          value={predicting.value}
          onChange={(on) => (predicting.value = on)}
        />
      )}
      <button type="button" class="link" onClick={stop}>
        {t("ui.present.stop")}
      </button>
    </div>
  );
}

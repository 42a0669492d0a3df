/** One history covers every page, so undo goes to where its change was made. */

import { t } from "../preferences";
import { IconButton } from "../ui/controls";
import { useKeys } from "../ui/keys";
import type { History } from "./history";

export function UndoRedo({ history: { undo, redo, canUndo, canRedo } }: { history: History }) {
  useKeys({ "Ctrl+z": undo, "Ctrl+Shift+z": redo, "Ctrl+y": redo });
  return (
    <>
      <IconButton
        repeats
        icon="undo"
        label={t("ui.undo")}
        disabled={!canUndo.value}
        onClick={undo}
      />
      <IconButton
        repeats
        icon="redo"
        label={t("ui.redo")}
        disabled={!canRedo.value}
        onClick={redo}
      />
    </>
  );
}

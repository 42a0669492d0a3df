import { usePlayer } from "../../session/context";
import { useKeys } from "../../ui/keys";
// A presenter's clicker sends Page Up and Page Down.
export function usePlayerKeys() {
  const { next, back, togglePlay, seek, closePanel } = usePlayer();
  useKeys({
    ArrowRight: next,
    PageDown: next,
    ArrowLeft: back,
    PageUp: back,
    " ": togglePlay,
    Home: () => seek(0),
    End: () => seek(Infinity),
    Escape: closePanel,
  });
}

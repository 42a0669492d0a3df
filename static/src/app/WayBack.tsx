import { useRef } from "preact/hooks";
import { t } from "../preferences";
import { Icon } from "../ui/Icon";
import { hidden, navigate, page, place } from "../ui/route";

/** With the header hidden, nothing else leads back to the page that a frame began on. */
export function WayBack() {
  const {
    current: [first, parts],
  } = useRef([page.peek(), place.peek()] as const);
  if (!hidden.includes("header") || page.value === first) return null;
  return (
    <nav class="way-back">
      <button type="button" onClick={() => navigate(first, ...parts)}>
        <Icon name="back" />
        {t(`ui.page.${first}`)}
      </button>
    </nav>
  );
}

import { useState } from "preact/hooks";
import { t } from "../preferences";

export function Copyable({ label, text }: { label: string; text: string }) {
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

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../preferences";
import { IconButton } from "./controls";

export function Dialog({
  title,
  onClose,
  children,
}: {
  title: string;
  onClose(): void;
  children: ComponentChildren;
}) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <div class="panel-bar">
        <h2>{title}</h2>
        <IconButton icon="close" label={t("ui.close")} onClick={() => dialog.current?.close()} />
      </div>
      {children}
    </dialog>
  );
}

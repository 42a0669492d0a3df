import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { t } from "../preferences";
import { Icon, type IconName } from "./Icon";

type Option<T> = readonly [value: T, label: string];

interface ChoiceProps<T> {
  label: string;
  value: T;
  options: readonly Option<T>[];
  onChange(value: T): void;
}

export function Segmented<T>({ label, value, options, onChange }: ChoiceProps<T>) {
  return (
    <fieldset class="segmented" aria-label={label}>
      {options.map(([option, text]) => (
        <button
          type="button"
          key={text}
          aria-pressed={option === value}
          onClick={() => onChange(option)}
        >
          {text}
        </button>
      ))}
    </fieldset>
  );
}

/** What was picked from a menu. It goes back to what is in force, until the change has been made. */
export function wished({ currentTarget }: { currentTarget: HTMLSelectElement }, inForce: string) {
  const { value } = currentTarget;
  currentTarget.value = inForce;
  return value;
}

export function Select<T>({
  label,
  value,
  options,
  onChange,
  bare,
  name,
}: ChoiceProps<T> & { bare?: boolean; name?: string }) {
  const chosen = options.findIndex(([option]) => option === value);
  return (
    <label class={bare ? "" : "field"}>
      <span class={bare ? "unseen" : ""}>{label}</span>
      <select
        name={name}
        value={chosen}
        onChange={(event) => onChange(options[Number(wished(event, `${chosen}`))][0])}
      >
        {options.map(([, text], i) => (
          <option key={text} value={i}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

/** Buttons side by side; or, on a phone, a menu. */
export const Switch = <T,>(choice: ChoiceProps<T>) => (
  <div class="switch">
    <div class="not-on-phone">
      <Segmented {...choice} />
    </div>
    <div class="phone-only">
      <Select bare {...choice} />
    </div>
  </div>
);

export function Toggle({ label, value, onChange }: Omit<ChoiceProps<boolean>, "options">) {
  return (
    <label class="toggle">
      <input
        type="checkbox"
        checked={value}
        onChange={({ currentTarget }) => {
          currentTarget.checked = value; // until the change has been made
          onChange(!value);
        }}
      />
      {label}
    </label>
  );
}

export function IconButton(props: {
  icon: IconName;
  label: string;
  disabled?: boolean;
  /** Whether quick clicks all count. */
  repeats?: boolean;
  onClick(): void;
}) {
  return (
    <button
      type="button"
      class="square"
      title={props.label}
      aria-label={props.label}
      disabled={props.disabled}
      data-repeats={props.repeats}
      onClick={() => props.onClick()}
    >
      <Icon name={props.icon} />
    </button>
  );
}

/** Folded until wanted. A click elsewhere, or Escape, folds it again. */
export function Menu({
  label,
  icon,
  children,
}: {
  label: string;
  icon?: IconName;
  children: ComponentChildren;
}) {
  const menu = useRef<HTMLDetailsElement>(null);
  useEffect(() => {
    const listening = new AbortController();
    const fold = (event: Event) => {
      const isInside = menu.current?.contains(event.target as Node);
      if (event instanceof KeyboardEvent ? event.key !== "Escape" : isInside) return;
      if (isInside) menu.current?.querySelector("summary")?.focus();
      menu.current?.removeAttribute("open");
    };
    for (const type of ["pointerdown", "focusin", "keydown"])
      addEventListener(type, fold, listening);
    return () => listening.abort();
  }, []);
  return (
    <details class="menu" ref={menu}>
      <summary class="button" aria-label={label}>
        {icon && <Icon name={icon} />}
        <span class={icon && "wide-only"}>{label}</span>
        {!icon && <Icon name="down" />}
      </summary>
      <div class="sheet">{children}</div>
    </details>
  );
}

export function Note({ icon, children }: { icon?: IconName; children: ComponentChildren }) {
  return (
    <p class="note">
      {icon && <Icon name={icon} />}
      <span>{children}</span>
    </p>
  );
}

/** The first few, and how many more there are. */
export function Findings({ messages, most = 3 }: { messages: string[]; most?: number }) {
  return (
    <>
      {messages.slice(0, most).map((message) => (
        <Note key={message} icon="alert">
          {message}
        </Note>
      ))}
      {messages.length > most && (
        <p class="hint">{t("ui.more_findings", { count: messages.length - most })}</p>
      )}
    </>
  );
}

/** `level` counts from 0 to one below `levels`. */
export const Zoom = (props: { level: number; levels: number; onChange(level: number): void }) => (
  <div class="counter">
    <IconButton
      repeats
      icon="minus"
      label={t("ui.zoom_out")}
      disabled={props.level === 0}
      onClick={() => props.onChange(props.level - 1)}
    />
    <IconButton
      repeats
      icon="plus"
      label={t("ui.zoom_in")}
      disabled={props.level === props.levels - 1}
      onClick={() => props.onChange(props.level + 1)}
    />
  </div>
);

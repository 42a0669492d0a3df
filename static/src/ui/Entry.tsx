import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Refusal } from "../api/transport";
import { t } from "../preferences";
import { isComposing, isHistoryKey } from "./keys";
import { focusOn } from "./reveal";
import { describe, warn } from "./status";

// A line break, tab, bracket or name; or numbers apart, where a space sets off no thousands.
const SEVERAL_CELLS = /[\t\n[;=]|[\d.](,\s+|\s+(?!\d{3}$))[-+−.\d]|,(?!\d{3}\b).*,/;

interface Props {
  label: string;
  text: string;
  /** Rejects with the reason why the text will not do. */
  submit(text: string): Promise<unknown>;
  /** Takes pasted text that holds more than one cell. */
  pasteMany?(text: string): Promise<unknown>;
  quantity?: string;
  focused?: boolean;
}

/** A number being typed. What is invalid stays where it stands, marked, and changes nothing. */
export function Entry({ label, text, submit, pasteMany, quantity, focused }: Props) {
  const [draft, setDraft] = useState<string | null>(null);
  const [problem, setProblem] = useState<string | null>(null);
  const input = useRef<HTMLInputElement>(null);
  const sent = useRef<string | null>(null);
  const problemId = useId();

  function reset() {
    sent.current = null;
    setDraft(null);
    setProblem(null);
  }

  async function attempt(work: Promise<unknown>) {
    const field = input.current;
    const typed = field?.value;
    try {
      await work;
      if (field?.value === typed) reset();
    } catch (error) {
      if (!(error instanceof Refusal)) sent.current = null; // worth sending again
      const reason = describe(error);
      setProblem(reason);
      // The user has gone on, and this field may go out of sight.
      if (document.activeElement !== field) warn(`${label}: ${reason}`);
    }
  }

  function commit() {
    if (draft === null || draft === sent.current) return;
    sent.current = draft;
    attempt(submit(draft));
  }

  function onKeyDown(event: KeyboardEvent) {
    if (isComposing(event)) return;
    if (event.key === "Enter") commit();
    if (event.key === "Escape") reset();
    if (!isHistoryKey(event)) return;
    // The browser's own undo would put old text back, and leave the number as it is.
    if (problem) {
      event.preventDefault();
      reset();
    } else if (draft !== null && draft !== sent.current) event.stopPropagation();
  }

  useLayoutEffect(() => {
    if (focused) focusOn(input.current);
  }, [focused]);
  // A mark does not outlive the number that it was about.
  useLayoutEffect(() => {
    if (problem) reset();
  }, [text]);

  return (
    <span class="entry">
      <input
        ref={input}
        aria-label={label}
        aria-invalid={problem !== null}
        aria-describedby={problem ? problemId : undefined}
        data-q={quantity}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        enterkeyhint="done"
        value={draft ?? text}
        onFocus={({ currentTarget }) => currentTarget.select()}
        onInput={({ currentTarget }) => setDraft(currentTarget.value)}
        onBlur={commit}
        onKeyDown={onKeyDown}
        data-settles
        onPaste={(event) => {
          const pasted = event.clipboardData?.getData("text") ?? "";
          if (!pasteMany || !SEVERAL_CELLS.test(pasted.trim())) return;
          event.preventDefault();
          attempt(pasteMany(pasted));
        }}
      />
      {problem && (
        <span class="problem" role="alert" id={problemId}>
          {problem}
        </span>
      )}
    </span>
  );
}

export function wholeNumber(text: string, least: number): number {
  const plain = text.normalize("NFKC").trim();
  if (/^\d{1,15}$/.test(plain) && Number(plain) >= least) return Number(plain);
  throw new Refusal(t("ui.whole_number", { least }), "whole_number");
}

/** With either decimal mark, or as a fraction. NaN for anything else. */
export function typedNumber(text: string): number {
  const plain = text.normalize("NFKC").replaceAll("−", "-").replaceAll(",", ".");
  const [above, below = 1, ...more] = plain
    .split(/[/⁄]/)
    .map((part) => (part.trim() ? Number(part) : NaN));
  return more.length ? NaN : above / below;
}

import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Refusal } from "../../api/client";
import { t } from "../../state/preferences";
import { describe } from "../../state/status";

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
    const typed = input.current?.value;
    try {
      await work;
      if (input.current?.value === typed) reset();
    } catch (error) {
      if (!(error instanceof Refusal)) sent.current = null; // worth sending again
      setProblem(describe(error));
    }
  }

  function commit() {
    if (draft === null || draft === sent.current) return;
    sent.current = draft;
    attempt(submit(draft));
  }

  useLayoutEffect(() => {
    if (focused) input.current?.focus();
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
        onKeyDown={({ key }) => (key === "Enter" ? commit() : key === "Escape" && reset())}
        onPaste={(event) => {
          const pasted = event.clipboardData?.getData("text") ?? "";
          if (!pasteMany || !/[\t\n[]/.test(pasted.trim())) return;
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

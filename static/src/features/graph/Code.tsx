/** The program's text. A plain field lies over a copy that has the line numbers and the marks. */

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { GraphMoment } from "../../model/graph/moment";
import type { Schemas } from "../../model/types";
import { t } from "../../preferences";
import { isComposing } from "../../ui/keys";
import { isLit, pointedLine } from "./lighting";

interface Props {
  text: string;
  moment: GraphMoment;
  problem?: Schemas["GraphFault"] | null;
  /** Left out, it cannot be changed. */
  onText?(text: string): void;
  /** Whether the picture is of this very text. */
  isDrawn?: boolean;
  children?: ComponentChildren;
}

export function markedIn(lines: string[], problem?: Props["problem"]) {
  const [, line, column, end] = (problem?.where ?? []) as number[];
  const letters = [...(lines[line - 1] ?? "")];
  const pieces = [
    letters.slice(0, column - 1),
    letters.slice(column - 1, end ? end - 1 : undefined),
    end ? letters.slice(end - 1) : [],
  ];
  return { line, pieces: pieces.map((piece) => piece.join("")) };
}

export function Code({ text, moment, problem, onText, isDrawn = true, children }: Props) {
  const page = useRef<HTMLDivElement>(null);
  const [lines, { nodes }] = [text.split(/\r\n|\r|\n/), moment.trace];
  const marked = markedIn(lines, problem);
  const current = isDrawn ? nodes.find(({ id }) => id === moment.step.item)?.lines : undefined;
  const lit = isDrawn ? nodes.filter(isLit).map((node) => node.lines) : [];
  const isIn = (line: number, [first, last]: number[] = []) => first <= line && line <= last;

  useLayoutEffect(() => {
    const [sheet, line] = [page.current, page.current?.querySelector<HTMLElement>(".current")];
    if (!sheet || !line || sheet.contains(document.activeElement)) return;
    const { offsetTop, offsetHeight } = line;
    if (
      offsetTop < sheet.scrollTop ||
      offsetTop + offsetHeight > sheet.scrollTop + sheet.clientHeight
    )
      sheet.scrollTop = offsetTop - sheet.clientHeight / 3;
  }, [current?.[0]]);

  function point({ clientX, clientY }: PointerEvent) {
    const under = document
      .elementsFromPoint(clientX, clientY)
      .find((e) => e.matches("[data-line]"));
    pointedLine.value = under ? Number(under.getAttribute("data-line")) : null;
  }

  return (
    <section class="card code" aria-label={t("ui.graph.program")}>
      <div
        class="listing"
        ref={page}
        onPointerMove={point}
        onPointerLeave={() => (pointedLine.value = null)}
      >
        <div class="code-lines">
          <div aria-hidden="true">
            {lines.map((line, i) => (
              <p
                key={i}
                data-line={i + 1}
                class={`${isIn(i + 1, current) ? "current" : ""} ${lit.some((span) => isIn(i + 1, span)) ? "lit" : ""}`}
              >
                {marked.line === i + 1 ? (
                  <>
                    {marked.pieces[0]}
                    <mark>{marked.pieces[1] || " "}</mark>
                    {marked.pieces[2]}
                  </>
                ) : (
                  line
                )}
              </p>
            ))}
          </div>
          <textarea
            aria-label={t("ui.graph.program")}
            aria-invalid={Boolean(problem)}
            value={text}
            readOnly={!onText}
            autocapitalize="off"
            autocomplete="off"
            autocorrect="off"
            spellcheck={false}
            data-settles
            onInput={({ currentTarget }) => onText?.(currentTarget.value)}
            onKeyDown={keepIndent}
          />
        </div>
      </div>
      {children}
    </section>
  );
}

/** A new line starts under the last one, or further in after a colon. Backspace steps out again. */
function keepIndent(event: KeyboardEvent) {
  const field = event.currentTarget as HTMLTextAreaElement;
  const { value, selectionStart, selectionEnd } = field;
  if (isComposing(event) || field.readOnly || selectionStart !== selectionEnd) return;
  const line = value.slice(0, selectionStart).split("\n").at(-1) ?? "";
  if (event.key === "Backspace" && /^( {4})+$/.test(line)) field.selectionStart -= 4;
  if (event.key !== "Enter") return;
  const indent = (line.trim() ? line.match(/^\s*/)?.[0] : "") + (/:\s*$/.test(line) ? "    " : "");
  if (indent && document.execCommand("insertText", false, `\n${indent}`)) event.preventDefault();
}

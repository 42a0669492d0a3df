/** A given number, and a field for a blank, wherever a problem's picture puts them. */

import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Answers, Blank, Problem, Schemas } from "../../model/types";
import { isComposing } from "../../ui/keys";
import { focusOn } from "../../ui/reveal";
import { Tex } from "../../ui/Tex";

export type Item = Schemas["Given"] | Blank;
export type Marks = Record<string, Schemas["Mark"]>;

export interface Attempt {
  problem: Problem;
  answers: Answers;
  marks: Marks;
  onAnswer(label: string, text: string): void;
}

export const AttemptContext = createContext({} as Attempt);

export const itemsOf = ({ given, blanks }: Problem): Item[] => [...given, ...blanks];

export const Slots = ({ items, isBare }: { items: Item[]; isBare?(item: Item): boolean }) =>
  items.map((item) =>
    "label" in item ? (
      <Field key={item.quantity} blank={item} />
    ) : (
      <div key={item.quantity} class="slot" title={item.name}>
        {!isBare?.(item) && <Tex source={item.symbol} large />}
        <b>{item.text}</b>
      </div>
    ),
  );

function Field({ blank }: { blank: Blank }) {
  const { problem, answers, marks, onAnswer } = useContext(AttemptContext);
  const [verdict, turn] = [marks[blank.label]?.verdict, problem.blanks.indexOf(blank)];

  // The blanks lie all over the picture, so Tab and Enter follow the order of the working.
  function onKeyDown(event: KeyboardEvent) {
    const way = event.key === "Enter" ? 1 : event.key === "Tab" ? (event.shiftKey ? -1 : 1) : 0;
    const following = way && document.querySelector<HTMLElement>(`[data-turn="${turn + way}"]`);
    if (!following || isComposing(event)) return;
    event.preventDefault();
    focusOn(following);
  }

  return (
    <label class={`slot entry is-${verdict}`} title={blank.name} data-label={blank.label}>
      <Tex source={blank.symbol} large />
      <input
        data-turn={turn}
        aria-label={`${blank.label}: ${blank.name}`}
        aria-invalid={verdict && !["right", "carried", "empty"].includes(verdict)}
        placeholder={`(${blank.label})`}
        maxLength={100}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        value={answers[blank.label] ?? ""}
        onInput={({ currentTarget }) => onAnswer(blank.label, currentTarget.value)}
        onKeyDown={onKeyDown}
      />
    </label>
  );
}

/** The one way that work changes: ask the server, and on success record the old value for undo,
 * store the new one and show it. Changes wait their turn, so a slow answer cannot overwrite a
 * newer one; and whatever is on screen has been stored. */

import { batch, computed, signal } from "@preact/signals";
import { Refusal } from "../api/transport";
import { isEqual } from "../model/equality";
import { language } from "../preferences";
import { complain, moveOn, waitFor } from "../ui/status";
import { newId, type Store } from "./store";

const MOST_UNDONE = 200;

/** `record` names the stored value to go back to. */
interface Entry {
  part: string;
  record: string;
  typing?: string;
}

export interface Stacks {
  past: Entry[];
  future: Entry[];
}

/** A value in force, with what the server says of it. */
export interface Shown<Value, Answer> {
  value: Value;
  answer: Answer;
}

/** One kind of work: the stepper's experiment, a training run, a teacher's lessons. */
interface Rules<Value, Answer> {
  name: string;
  first(): Promise<Value>;
  /** `present` is given where its words are still in the reader's language. */
  ask(value: Value, present: Shown<Value, Answer> | null): Promise<Shown<Value, Answer>>;
  /** Goes to where an undone change can be seen. */
  reveal(): void;
  onCommit?(next: Shown<Value, Answer>, previous: Shown<Value, Answer> | null): void;
  packed?(value: Value): Value;
  /** For work that all tabs share: takes one change back, and keeps the other tabs'. */
  reverted?(before: Value, after: Value, present: Value): Value;
}

interface Options {
  /** False for what replaces nothing, such as looking at another sample. */
  isUndoable?: boolean;
  /** Keystrokes in the field of this name are undone together. */
  typing?: string;
  /** Runs as the change is shown. */
  alongside?(): void;
}

export function createHistory(store: Store) {
  const stacks = signal<Stacks>({ past: [], future: [] });
  const travellers = new Map<string, (from: keyof Stacks, to: keyof Stacks) => Promise<void>>();
  let waiting = 0;
  let queue: Promise<unknown> = store.read<Stacks>("history").then((stored) => {
    if (stored) stacks.value = stored;
  });

  function inTurn(job: () => Promise<void>): Promise<void> {
    waiting++;
    const turn = queue.then(job).finally(() => waiting--);
    queue = turn.catch(() => {});
    return waitFor(turn);
  }

  /** The records that make `next` the history. */
  function recordsOf(next: Stacks) {
    const entries = ({ past, future }: Stacks) => [...past, ...future].map(({ record }) => record);
    const kept = new Set(entries(next));
    const dropped = entries(stacks.peek()).filter((record) => !kept.has(record));
    return { ...Object.fromEntries(dropped.map((record) => [record, undefined])), history: next };
  }

  function part<Value, Answer>(rules: Rules<Value, Answer>) {
    const { name, packed = (value) => value, reverted } = rules;
    const shown = signal<Shown<Value, Answer> | null>(null);
    let shownIn = "";

    const inForce = async () => (!reverted && shown.peek()?.value) || store.read<Value>(name);

    async function ask(value: Value) {
      const lang = language.peek();
      return { ...(await rules.ask(value, lang === shownIn ? shown.peek() : null)), lang };
    }

    function show(next: Awaited<ReturnType<typeof ask>>, alongside?: () => void) {
      batch(() => {
        rules.onCommit?.(next, shown.peek());
        [shown.value, shownIn] = [next, next.lang];
        alongside?.();
      });
    }

    /** `arrange` makes the new history, given the entry that leads back to `before`. */
    async function commit(
      value: Value,
      before: Value | undefined,
      arrange: ((entry: Entry) => Stacks) | null,
      alongside?: () => void,
    ) {
      const next = await ask(value);
      const entry = { part: name, record: `entry:${newId()}` };
      const history = before && arrange?.(entry);
      await store.write({
        [name]: packed(next.value),
        ...(history && recordsOf(history)),
        ...(history && { [entry.record]: { value: packed(before), after: reverted && value } }),
      });
      show(next, () => {
        if (history) stacks.value = history;
        alongside?.();
      });
    }

    const remembering =
      (typing?: string) =>
      (entry: Entry): Stacks => ({
        past: [...stacks.peek().past, { ...entry, typing }].slice(-MOST_UNDONE),
        future: [],
      });

    /** `make` gets nothing where there is no work yet. A change that changes nothing is none. */
    const replace = (
      make: (present: Value | undefined) => Value | Promise<Value>,
      { isUndoable = true, typing, alongside }: Options = {},
    ) =>
      inTurn(async () => {
        const present = await inForce();
        const value = await make(present);
        const { past, future } = stacks.peek();
        const last = past.at(-1);
        let before: Value | undefined = present;
        let arrange = remembering(typing);
        if (typing && last?.typing === typing && !future.length) {
          before = (await store.read<{ value: Value }>(last.record))?.value;
          arrange = (entry) => ({ past: past.with(-1, { ...entry, typing }), future });
        }
        const isRecorded = isUndoable && !isEqual(value, present);
        await commit(value, before, isRecorded ? arrange : null, () => {
          moveOn();
          alongside?.();
        });
      });

    /** Shows the stored work, in the reader's language. */
    const open = (isForced = false) =>
      inTurn(async () => {
        if (shown.peek() && shownIn === language.peek() && !isForced) return;
        const value = await inForce();
        try {
          if (value) show(await ask(value));
          else await commit(await rules.first(), undefined, null);
        } catch (error) {
          if (!(value && error instanceof Refusal) || shown.peek()) throw error;
          await commit(await rules.first(), value, remembering());
          complain(error);
        }
      });

    travellers.set(name, async (from, to) => {
      const { [from]: source, [to]: target } = stacks.peek();
      const [entry, rest] = [source[source.length - 1], source.slice(0, -1)];
      const stored = await store.read<{ value: Value; after: Value }>(entry.record);
      const present = (await inForce()) as Value;
      const value = stored && (reverted?.(stored.value, stored.after, present) ?? stored.value);
      const arrange = (back: Entry) => ({
        ...stacks.peek(),
        [from]: rest,
        [to]: [...target, back],
      });
      try {
        await commit(value ?? present, present, arrange, moveOn);
        rules.reveal();
      } catch (error) {
        // What cannot be opened goes to the far end, where it bars the way to nothing.
        if (error instanceof Refusal) stacks.value = { ...stacks.peek(), [from]: [entry, ...rest] };
        throw error;
      }
    });

    if (reverted) store.watch(name, () => shown.peek() && open(true));

    return {
      shown: computed(() => shown.value),
      open: () => open(),
      replace,
      change: (make: (present: Value) => Value | Promise<Value>, options?: Options) =>
        replace(async (present) => make(present ?? (await rules.first())), options),
      /** Gives the way back to the work as it is now, which leaves the history alone. */
      mark() {
        const value = shown.peek()?.value;
        return async () => {
          await queue;
          if (value && value !== shown.peek()?.value)
            await replace(() => value, { isUndoable: false });
        };
      },
      /** Progress, which replaces nothing. It counts only if nothing has changed since `from`. */
      advance(from: Shown<Value, Answer>, next: Shown<Value, Answer>): boolean {
        const isInOrder = !waiting && from === shown.peek();
        if (isInOrder) shown.value = next;
        return isInOrder;
      },
      /** Stores the progress. */
      async save() {
        await queue;
        const value = shown.peek()?.value;
        if (value) await store.write({ [name]: packed(value) });
      },
    };
  }

  const travel = (from: keyof Stacks, to: keyof Stacks) => () =>
    inTurn(async () => {
      const entry = stacks.peek()[from].at(-1);
      if (entry) await travellers.get(entry.part)?.(from, to);
    }).catch(complain);

  return {
    part,
    undo: travel("past", "future"),
    redo: travel("future", "past"),
    canUndo: computed(() => stacks.value.past.length > 0),
    canRedo: computed(() => stacks.value.future.length > 0),
    /** Resolves once the changes asked for so far are over. */
    settled: () => queue,
  };
}

export type History = ReturnType<typeof createHistory>;

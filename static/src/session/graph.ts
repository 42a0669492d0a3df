/** The typed program, with its picture, and all that changes it. */
import { computed, signal } from "@preact/signals";
import { api } from "../api/client";
import { patiently } from "../api/patience";
import { Refusal } from "../api/transport";
import { graphMomentAt } from "../model/graph/moment";
import type { Computation, OpenedGraph, Viewpoint } from "../model/types";
import { t } from "../preferences";
import { complain, tell } from "../ui/status";
import { createDescent } from "./descent";
import { createGraphPart, type GraphWork, workOf } from "./graphPart";
import type { History } from "./history";
import { createPlayer } from "./player";
import type { Store } from "./store";

const PAUSE_MS = 1200; // keystrokes closer than this are undone together

export function createGraph(history: History, store: Store, reveal: () => void) {
  const onUndo = () => {
    descent.stop();
    reveal();
  };
  const part = createGraphPart(history, onUndo, () => player.closePanel());
  const work = computed(() => part.shown.value?.value ?? null);
  const drawing = computed(() => part.shown.value?.answer ?? null);
  const player = createPlayer(
    computed(() => drawing.value?.picture ?? null),
    graphMomentAt,
  );
  const descent = createDescent(part, history);

  /** Keystrokes that have not been answered yet. */
  const unanswered = signal<string | null>(null);
  let [burst, lastKeyAt] = [0, -Infinity];
  let sending: Promise<unknown> | null = null; // other changes wait for it, or it would undo them

  function type(text: string) {
    if (performance.now() - lastKeyAt > PAUSE_MS) burst = Date.now();
    [unanswered.value, lastKeyAt] = [text, performance.now()];
    store.amend("graph", { typed: text });
    descent.stop();
    sending ??= patiently(sendTyped, () => unanswered.peek() !== null)
      .catch(complain)
      .finally(() => (sending = null));
  }

  async function sendTyped() {
    for (let typed = unanswered.peek(); typed !== null; typed = unanswered.peek()) {
      const sent = typed;
      await part.change((present) => ({ ...present, typed: sent }), {
        typing: `program ${burst}`,
        alongside() {
          if (unanswered.peek() === sent) unanswered.value = null;
          else store.amend("graph", { typed: unanswered.peek() });
        },
      });
    }
  }

  async function start(graph: Computation, at: Partial<Viewpoint> = {}) {
    descent.stop();
    if (sending) await sending;
    return part.replace(() => workOf(graph, at), { alongside: () => player.goTo(at) });
  }

  /** Any change of the program or its settings starts descent again. */
  async function change(make: (graph: Computation) => Computation | Promise<Computation>) {
    descent.stop();
    if (sending) await sending;
    return part.change(async ({ furthest: _, typed, ...present }) => {
      const graph = await make(present.graph);
      return { ...present, graph, ...(graph.program === present.graph.program && { typed }) };
    });
  }

  const look = (lens: Partial<GraphWork["lens"]>, alongside?: () => void) =>
    part
      .change((present) => ({ ...present, lens: { ...present.lens, ...lens } }), {
        isUndoable: false,
        alongside,
      })
      .catch(complain);

  /** Into a group, or back out, at the same point of the pass as near as can be. */
  function enter(inside: number) {
    const [{ step } = {}, trail] = [player.moment.peek() ?? undefined, player.trail.peek()];
    const left = drawing.peek()?.picture.trail.map(({ group }) => `g${group}`) ?? [];
    return look({ inside, unfolded: false }, () => {
      const timeline = drawing.peek()?.picture.timeline ?? [];
      const same = timeline.filter(({ phase }) => phase === step?.phase);
      const ofLeft = same.find(
        ({ item, kind }) => kind === step?.phase && left.includes(item ?? ""),
      );
      const isOver = step?.item !== `g${inside}` && step?.kind !== "inputs";
      player.goTo({ step: (ofLeft ?? same.at(isOver ? -1 : 0) ?? timeline.at(-1))?.id });
      player.inspect(trail);
    });
  }

  /** Rejects with the reason, so that it can be shown where the entry stands. */
  async function edit(quantity: string, value: string | number) {
    const { typed, graph: before } = work.peek() as GraphWork;
    if (typed !== undefined) throw new Refusal(drawing.peek()?.problem?.message ?? "", "mistake");
    await change((graph) => api.graphEdit({ graph, edit: { quantity, value } }));
    if (before.state) tell(t("ui.graph.written_in"));
  }

  function snapshot(): OpenedGraph | null {
    if (!work.value) return null;
    const { graph, lens, example } = work.value;
    return { graph, viewpoint: { ...player.place.peek(), ...lens, example, page: "graph" } };
  }

  return {
    ...{ player, work, drawing, descent, type, start, look, enter, edit, snapshot },
    text: computed(() => unanswered.value ?? work.value?.typed ?? work.value?.graph.program ?? ""),
    isTyping: computed(() => unanswered.value !== null),
    open: part.open,
    mark: part.mark,
    configure: (settings: Partial<Computation>) =>
      change((graph) => ({
        ...graph,
        state: "steps" in settings ? graph.state : null,
        ...settings,
      })),
  };
}

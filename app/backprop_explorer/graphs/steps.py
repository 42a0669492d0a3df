"""The steps of a pass through what is drawn, each with its words and its working."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import isfinite
from typing import Literal

import numpy as np

from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.operations.probabilities import LabelledCrossEntropy
from backprop_explorer.graphs.descent import Descent
from backprop_explorer.graphs.notation.derivations import derive, equation, makers
from backprop_explorer.graphs.notation.pen import Cell, Pen
from backprop_explorer.graphs.notation.rules import (
    backward_rule,
    forward_rule,
    receiver,
    summed_axes,
    whole,
)
from backprop_explorer.graphs.notation.spellings import function_of
from backprop_explorer.graphs.options import WritingOptions
from backprop_explorer.graphs.probing import GraphProbe
from backprop_explorer.graphs.program import Group, Node, Use, shape_text
from backprop_explorer.graphs.trace import GraphTrace
from backprop_explorer.graphs.view import Item, View
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.notation.numbers import format_number
from backprop_explorer.notation.quantities import Asked

Kind = Literal["inputs", "forward", "seed", "backward", "gather", "update", "fault"]
Phase = Literal["forward", "backward", "update"]

NUDGE = 0.01
OPTIMIZER_RULES = {
    "sgd": [r"\theta := \theta - \alpha \, d\theta"],
    "momentum": [r"v := \beta v + d\theta", r"\theta := \theta - \alpha \, v"],
    "adam": [r"\theta := \theta - \alpha \, \hat m \,/\, (\sqrt{\hat v} + \epsilon)"],
}


@dataclass
class GraphStep:
    """`item` is the node of the picture that it is about. For arrays, `numbers` work one cell out,
    and `lit` are that cell and those that made it. A prediction `asks` for one."""

    id: str
    kind: Kind
    phase: Phase
    title: str
    sentence: str
    item: str | None = None
    formula: list[str] = field(default_factory=list)
    numbers: list[str] = field(default_factory=list)
    lit: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    trial: str | None = None
    asks: Asked | None = None
    more: int = 0


class Timeline:
    def __init__(
        self, trace: GraphTrace, view: View, options: WritingOptions, say: Translator, most: int = 4
    ) -> None:
        """A step has `most` lines of each kind."""
        self.trace, self.view, self.options, self.say, self.most = trace, view, options, say, most
        self.program, self.label = trace.program, trace.names.label
        self.symbols = Pen(trace, links=options.links, most=most)
        self.figures = Pen(trace, options.digits, links=options.links, most=max(12, most))
        self.probe = GraphProbe(trace)

    def steps(self) -> Iterator[GraphStep]:
        view, fault = self.view, self.trace.fault
        at_fault = fault and view.owner(fault.node)
        yield self._inputs()
        for item in view.workers:
            if fault and item is at_fault and not fault.is_backward:
                yield self._fault(item, "forward")
                return
            yield self._forward(item)
        yield self._seed()
        for item in reversed(view.items):
            for node in reversed(item.shown):
                if view.sources_of(node) > 1 and self.trace.has_gradient(node):
                    yield self._gather(item, node)
            if item is at_fault:
                yield self._fault(item, "backward")
                return
            if uses := self._uses_in(item):
                yield self._backward(item, uses)
        if not view.group.parent and self.program.leaves and not fault:
            yield self._update()

    def title_of(self, item: Item) -> str:
        if isinstance(item.part, Node):
            return self.label(item.part)
        return title_of(self.trace, item.part)

    def _listed(self, nodes: Sequence[Node]) -> str:
        return ", ".join([*map(self.label, nodes[:6]), *["…"] * (len(nodes) > 6)])

    def _facts(self, node: Node) -> dict[str, str]:
        a, b = node.inputs[0], node.inputs[-1]
        return {"y": self.label(node), "a": self.label(a), "b": self.label(b)}

    def _fault(self, item: Item, phase: Phase) -> GraphStep:
        assert self.trace.fault
        words = self.say("graph.fault.title"), self.trace.fault.refusal.message(self.say)
        return GraphStep(f"fault:{item.id}", "fault", phase, *words, item.id)

    def _inputs(self) -> GraphStep:
        kind = "inside" if self.view.group.parent else "leaves"
        output = self.label(self.program.output)
        sentence = self.say(f"graph.inputs.{kind}", output=output)
        step = GraphStep(
            "inputs:0", "inputs", "forward", self.say(f"graph.inputs.{kind}.title"), sentence
        )
        if data := [x for item in self.view.inputs for x in item.shown if x.role == "data"]:
            step.notes.append(self.say("graph.note.data", names=self._listed(data)))
        results = (x for x in self.program.names.values() if x.function and not x.is_pinned)
        ends = [
            x for x in results if not self.program.users[x.number] and x is not self.program.output
        ]
        if ends:
            facts = {"names": self._listed(ends), "output": output}
            step.notes.insert(0, self.say("graph.note.loose_ends", **facts))
        if count := self.view.inputs_left_out:
            step.notes.append(self.say("graph.note.left_out", count=count))
        return step

    def _forward(self, item: Item) -> GraphStep:
        say, nodes = self.say, item.operations
        if isinstance(item.part, Node):
            sentence = say(f"does.{function_of(item.part).name}", **self._facts(item.part))
        else:
            sentence = say("graph.forward.group", count=len(nodes), part=self.title_of(item))
        title = say("graph.forward.title", names=self._listed(item.shown))
        step = GraphStep(f"forward:{item.id}", "forward", "forward", title, sentence, item.id)
        listed = nodes if len(nodes) <= self.most else item.shown
        step.more = len(nodes) - len(listed)
        for node in listed:
            cell = Cell("value", node)
            if node.has_arrays:
                step.formula.append(forward_rule(self.symbols, node))
            else:
                step.formula.append(equation(self.symbols.symbol(cell), derive(self.symbols, cell)))
                step.numbers.append(self._worked(cell))
        if (last := item.shown[-1]).has_arrays:
            self._add_example(step, Cell("value", last, _liveliest(self.trace.value(last))))
        step.asks = self._asked(Cell("value", last, _liveliest(self.trace.value(last))))
        if any(isinstance(node.function, LabelledCrossEntropy) for node in item.shown):
            step.notes.append(say("graph.note.chances"))
        return step

    def _worked(self, cell: Cell, uses: Sequence[Use] | None = None) -> str:
        pen, is_part = self.figures, self._is_part(cell.node, uses)
        result = pen.result(cell)
        if uses and is_part:
            result = pen.number(sum(self.trace.part(use).flat[cell.at] for use in uses), bare=True)
        return f"{pen.symbol(cell)} {_sign(is_part)} {equation(derive(pen, cell, uses), result)}"

    def _is_part(self, node: Node, uses: Sequence[Use] | None) -> bool:
        return uses is not None and len(uses) < len(self.program.uses[node.number])

    def _add_example(self, step: GraphStep, cell: Cell, uses: Sequence[Use] | None = None) -> None:
        step.numbers.append(self._worked(cell, uses))
        step.lit = [str(one) for one in (cell, *makers(self.trace, cell, self.view.shown, uses))]

    def _seed(self) -> GraphStep:
        output, pen = self.program.output, self.symbols
        item = self.view.owner(output)
        is_given = bool((self.trace.gradient(output) != 1).any())
        kind = (
            "outside" if not item else "given" if is_given else "array" if output.shape else "one"
        )
        title = self.say("graph.seed.outside.title" if not item else "graph.seed.title")
        sentence = self.say(f"graph.seed.{kind}", output=self.label(output))
        step = GraphStep("seed:0", "seed", "backward", title, sentence, item.id if item else None)
        if item and not output.shape:
            cell = Cell("gradient", output)
            step.numbers.append(equation(pen.symbol(cell), self.figures.result(cell)))
        idle = [
            n
            for n in self.view.shown
            if n.role in ("leaf", "operation") and not self.program.reaches_output(n)
        ]
        if idle:
            step.notes.append(
                self.say("graph.note.idle", names=self._listed(idle), output=self.label(output))
            )
        return step

    def _uses_in(self, item: Item) -> list[Use]:
        """In the order that the backward pass meets them."""
        return [
            Use(node, place)
            for node in reversed(item.operations)
            if self.program.reaches_output(node)
            for place, _ in node.senders()
        ]

    def _backward(self, item: Item, uses: list[Use]) -> GraphStep:
        say = self.say
        leaving = [use for use in uses if self.view.owner(use.input) is not item]
        if isinstance(node := item.part, Node):
            title = say(
                "graph.backward.title", part=f"{self.label(node)} = {self.trace.names.code(node)}"
            )
            sentence = say(f"back.{function_of(node).name}", **self._facts(node))
        else:
            title = say("graph.backward.title", part=self.title_of(item))
            receivers = list(dict.fromkeys(use.input for use in leaving))
            sentence = say(
                "graph.backward.group", count=len(item.operations), names=self._listed(receivers)
            )
        step = GraphStep(f"backward:{item.id}", "backward", "backward", title, sentence, item.id)
        listed = uses if len(uses) <= 2 * self.most else leaving[: self.most]
        step.more = len(uses) - len(listed)
        for use in listed:
            cell, sign = Cell("gradient", use.input), _sign(self._is_part(use.input, [use]))
            if use.node.has_arrays:
                step.formula.append(
                    f"{receiver(self.symbols, use)} {sign} {backward_rule(self.symbols, use)}"
                )
            else:
                sides = (
                    derive(self.symbols, cell, [use], in_full=is_full)
                    for is_full in (use.node is self.program.output, True)
                )
                step.formula.append(f"{self.symbols.symbol(cell)} {sign} {equation(*sides)}")
                step.numbers.append(self._worked(cell, [use]))
        drawn = [use for use in listed if use.node.has_arrays and use.input in self.view.shown]
        if drawn:
            use = ([use for use in drawn if self.trace.part(use).any()] or drawn)[-1]
            self._add_example(
                step, Cell("gradient", use.input, _liveliest(self.trace.part(use))), [use]
            )
        step.notes = list(dict.fromkeys(note for use in listed for note in self._notes_on(use)))[:2]
        if any(use.node not in self.view.shown for use in listed):
            step.notes.append(say("graph.note.inner_names"))
        finished = [use.input for use in listed if not self._is_part(use.input, [use])]
        step.trial = self._trial(finished)
        if asked := next((x for x in finished if x in self.view.shown), None):
            step.asks = self._asked(Cell("gradient", asked, _liveliest(self.trace.gradient(asked))))
        return step

    def _notes_on(self, use: Use) -> Iterator[str]:
        node, x, op = use.node, use.input, self.trace.operation(use.node)
        if op.is_at_kink():
            yield self.say(f"kink.{op.name}")
        if summed_axes(use) and (times := _repeats(use)) > 1:
            shapes = {"small": shape_text(x.shape), "large": shape_text(node.shape)}
            kind = "broadcast" if x.shape else "broadcast.scalar"
            yield self.say(f"graph.note.{kind}", name=self.label(x), times=times, **shapes)
        if self._is_part(x, [use]) and not x.shape:
            yield self.say("graph.note.part")
        if isinstance(op, LabelledCrossEntropy):
            yield self.say("graph.note.chances")

    def _gather(self, item: Item, node: Node) -> GraphStep:
        say, uses = self.say, self.program.uses[node.number]
        facts = {
            "name": self.label(node),
            "output": self.label(self.program.output),
            "count": len(uses),
        }
        words = say("graph.gather.title", **facts), say("graph.gather", **facts)
        step = GraphStep(f"gather:{node.number}", "gather", "backward", *words, item.id)
        cell = Cell("gradient", node, _liveliest(self.trace.gradient(node)))
        if any(use.node.has_arrays for use in uses):
            parts = [backward_rule(self.symbols, use) for use in uses[: self.most - 1]]
            parts += [r"\cdots"] * (len(parts) < len(uses))
            wrapped = (
                rf"\bigl({part}\bigr)" if part[0] == "-" or r"\sum" in part else part
                for part in parts
            )
            step.formula.append(f"{whole(self.symbols, 'gradient', node)} = {' + '.join(wrapped)}")
            self._add_example(step, cell)
        else:
            step.formula.append(
                equation(self.symbols.symbol(cell), derive(self.symbols, cell, in_full=False))
            )
            step.numbers.append(self._worked(cell))
        if self.view.sources_of(node) > sum(
            edge.node is node and bool(edge.uses) for edge in self.view.edges
        ):
            step.notes.append(say("graph.note.unseen_uses", name=self.label(node)))
        step.trial, step.asks = self._trial([node]), self._asked(cell)
        return step

    def _asked(self, cell: Cell) -> Asked:
        return Asked(str(cell), Pen(self.trace).symbol(cell))

    def _trial(self, nodes: Sequence[Node]) -> str | None:
        """What a nudge of a scalar leaf among them does to the output."""
        node = next((x for x in nodes if x.role == "leaf" and not x.shape), None)
        if not node or self.trace.fault or self.program.output.shape or self.program.cost > 2_000:
            return None
        cell = Cell("gradient", node)
        moved = self.probe.output_at(cell, NUDGE) - self.trace.output
        if not isfinite(moved):
            return None
        numbers = {"moved": moved, "gradient": cell.number_in(self.trace), "h": NUDGE}
        return self.say(
            "graph.trial",
            name=self.label(node),
            output=self.label(self.program.output),
            **{
                name: format_number(value, self.options.digits, 3)
                for name, value in numbers.items()
            },
        )

    def _outcome(self, before: float, after: float) -> str:
        output = self.program.output
        name = (
            self.say("graph.summed", name=self.label(output))
            if output.shape
            else self.label(output)
        )
        if not isfinite(after - before):
            return self.say("graph.update.overflow")
        for digits in range(self.options.digits, 16):  # until the two look different
            old, new = format_number(before, digits), format_number(after, digits)
            if old != new or before == after:
                break
        kind = "lower" if after < before else "same" if after == before else "higher"
        return self.say(f"graph.update.{kind}", output=name, before=old, after=new)

    def _update(self) -> GraphStep:
        computation, options = self.trace.computation, self.options
        pen = Pen(self.trace, options.digits, links=options.links, significant=5)  # a step is small
        descent = Descent(computation)
        moves = descent.update()
        sentence = self._outcome(self.trace.output, descent.output)
        step = GraphStep("update:0", "update", "update", self.say("graph.update.title"), sentence)
        step.formula, start = OPTIMIZER_RULES[computation.optimizer], 0
        for leaf in self.program.leaves[: self.most]:
            at = _liveliest(self.trace.gradient(leaf))
            cell, move = Cell("value", leaf, at), pen.number(moves[start + at])
            if computation.optimizer == "sgd":
                gradient = pen.term(Cell("gradient", leaf, at))
                move = rf"{pen.number(computation.learning_rate)} \times {gradient}"
            new = pen.number(descent.circuit.parameters[start + at], bare=True)
            step.numbers.append(
                f"{pen.symbol(cell)} := {pen.term(cell, bare=True)} - {move} = {new}"
            )
            start += leaf.size
        step.more = len(moves) - len(step.numbers)
        step.notes.append(self.say(f"graph.note.{computation.optimizer}"))
        return step


def title_of(trace: GraphTrace, group: Group) -> str:
    label, nodes = trace.names.label, group.operations
    if group.kind == "run":
        named = [node for node in nodes if node.name == nodes[-1].name]
        return f"{label((named if len(named) > 1 else nodes)[0])} … {label(nodes[-1])}"
    if group.kind == "turn" or not group.tree:
        return group.title
    return trace.program.source.text(group.tree).removesuffix(":").removeprefix("return ")


def _repeats(use: Use) -> int:
    return int(np.prod([use.node.shape[axis] for axis in summed_axes(use)]))


def _liveliest(values: Array) -> int:
    return int(np.abs(values).argmax())


def _sign(is_part: bool) -> str:
    return r"\mathrel{{+}{=}}" if is_part else "="

"""A problem about a pass through a program. Its quantities are `value` and `gradient`, at a node's
number and then a cell's indices."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import islice

import numpy as np

from backprop_explorer.course.graph_slips import Part, backward_cost, gradients_with, slips_into
from backprop_explorer.course.practice.graph_by_hand import CellsByHand, quantity_of
from backprop_explorer.course.practice.rounded import Rounded
from backprop_explorer.course.practice.subject import (
    FEW_NUMBERS,
    InArray,
    Numbers,
    Operation,
    Place,
    Printed,
    Subject,
    Way,
)
from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.operations.windows import Conv2d
from backprop_explorer.graphs.computation import Computation
from backprop_explorer.graphs.notation.derivations import derive, equation
from backprop_explorer.graphs.notation.pen import Cell, Pen, cell_named
from backprop_explorer.graphs.notation.spellings import function_of
from backprop_explorer.graphs.program import Node, Use
from backprop_explorer.graphs.trace import GraphTrace
from backprop_explorer.graphs.view import View
from backprop_explorer.messages.catalogues import CATALOGUES, Translator
from backprop_explorer.notation.quantities import Quantity

MISTAKES_COST = 300_000  # microseconds, of all the passes that try one
FEW_NODES, FEW_CELLS = 40, 150


class GraphSubject(Subject):
    source: Computation

    def __init__(self, computation: Computation) -> None:
        self.source, self.trace = computation, GraphTrace(computation).require_finite()
        self.program, self.label = self.trace.program, self.trace.names.label

    def _cell(self, q: Quantity) -> Cell:
        node = self.program.nodes[q.at[0]]
        at = int(np.ravel_multi_index(q.at[1:], node.shape)) if node.shape else 0
        return Cell("value" if q.what == "value" else "gradient", node, at)

    def parse(self, text: str) -> Quantity:
        return quantity_of(cell_named(self.program, text))

    def value(self, q: Quantity) -> float:
        return self._cell(q).number_in(self.trace) + 0.0

    def worked(self, q: Quantity, numbers: Numbers, unit: float) -> Rounded | None:
        return CellsByHand(self.trace, numbers, Rounded(0, 0, unit)).worked(self._cell(q))

    def turn(self, q: Quantity) -> tuple[int, ...]:
        return (1, *q.at) if q.what == "value" else (2, -q.at[0], *q.at)

    def mistakes(self, first: Quantity) -> Iterator[Way]:
        trace, nodes = self.trace, self.program.nodes
        start = first.at[0] + 1 if first.what == "gradient" else len(nodes)
        slips = (slip for node in reversed(nodes[:start]) for slip in slips_into(trace, node))
        tried = list(islice(slips, int(MISTAKES_COST / backward_cost(self.program))))
        ways = [(slip.mistake, slip.parts) for slip in tried]
        throughout: dict[str, dict[Use, Part]] = {}
        for name, parts in ways:
            throughout.setdefault(name, {}).update(parts)
        throughout.pop("fork_overwritten", None)  # it has its own way of being everywhere
        for name, parts in (*ways, *throughout.items()):
            yield name, partial(self._read, {}, gradients_with(trace, parts, {}))
        kernels = {x.inputs[1] for x in nodes if isinstance(x.function, Conv2d)}
        if kernels := {kernel for kernel in kernels if kernel.role == "leaf"}:
            yield "kernel_flipped", partial(self._read, *self._with_flipped(kernels))

    def _with_flipped(self, kernels: set[Node]) -> tuple[dict[Node, Array], dict[Node, Array]]:
        circuit = self.source.circuit(to_data=True)
        for kernel in kernels:
            circuit.values[kernel.number][...] = self.trace.value(kernel)[..., ::-1, ::-1]
        circuit.forward()
        circuit.graph.backward()
        results = {x: circuit.values[x.number] for x in self.program.nodes if x.function}
        return results, dict(zip(self.program.nodes, circuit.gradients, strict=True))

    def _read(
        self, values: Mapping[Node, Array], gradients: Mapping[Node, Array], q: Quantity
    ) -> float:
        what, node, at = self._cell(q)
        array = (values if what == "value" else gradients).get(node)
        return self.value(q) if array is None else float(array.flat[at])

    def symbol(self, q: Quantity) -> str:
        return Pen(self.trace).symbol(self._cell(q))

    def printed(self, q: Quantity) -> Printed:
        cell, output = self._cell(q), self.program.output
        letter = self.label(cell.node)
        if cell.what == "gradient":
            letter = (
                f"d{letter}"
                if cell.node.shape or output.shape
                else f"∂{self.label(output)}/∂{letter}"
            )
        return Printed(letter, after=cell.brackets.replace(" ", ""))

    def in_array(self, q: Quantity) -> InArray | None:
        what, node, at = self._cell(q)
        if not 1 <= len(node.shape) <= 2:
            return None
        across, symbol = node.shape[-1], "d" * (what == "gradient") + self.trace.names.symbol(node)
        printed = Printed(self.printed(q).letter)
        return InArray(symbol, printed, (node.size // across, across), *divmod(at, across))

    def name(self, q: Quantity, say: Translator) -> str:
        cell = self._cell(q)
        return say(f"graph.name.{q.what}", name=self.label(cell.node) + cell.brackets)

    @cached_property
    def _view(self) -> View:
        return View(self.program, self.program.groups[0])

    def place(self, q: Quantity) -> Place:
        what, node, _ = self._cell(q)
        step, uses = "forward", self.program.uses[node.number]
        if what == "gradient":
            step, node = ("backward", uses[0].node) if len(uses) == 1 else ("gather", node)
        if (owner := self._view.owner(node)) and (node in owner.shown or step != "gather"):
            is_drawn = self._cell(q).node in self._view.shown
            if is_drawn:
                return Place(f"{step}:{node.number if step == 'gather' else owner.id}")
        holder = next((g.number for g in self.program.groups if node in g.children), 0)
        return Place(f"{step}:{node.number}", inside=holder)

    def hint(self, q: Quantity, say: Translator) -> str:
        what, node, _ = self._cell(q)
        if what == "gradient":
            return say("hint.fork" if len(self.program.uses[node.number]) > 1 else "hint.gradient")
        facts = {"y": node, "a": node.inputs[0], "b": node.inputs[-1]}
        labels = {letter: self.label(x) for letter, x in facts.items()}
        return say(f"does.{function_of(node).name}", **labels)

    def formula(self, q: Quantity) -> str | None:
        pen, cell = Pen(self.trace), self._cell(q)
        return equation(pen.symbol(cell), derive(pen, cell))

    def facts(self, blanks: Sequence[Quantity], say: Translator) -> list[str]:
        operations = self.trace.circuit.operations.values()
        goes_back = any(q.what == "gradient" for q in blanks)
        keys = [f"fact.of.{op.name}" for op in operations]
        keys += [f"kink.{op.name}" for op in operations if goes_back and op.is_at_kink()]
        facts = [say(key) for key in dict.fromkeys(keys) if key in CATALOGUES[say.lang]]
        if any(self._cell(q).node.shape for q in blanks):
            facts.append(say("fact.cells"))
        if goes_back:
            output = self.program.output
            key = "fact.upstream" if output.shape else "fact.output"
            facts.append(say(key, output=self.label(output)))
            facts += [say("fact.d")] * any(x.shape for x in self.program.nodes)
        return facts

    @property
    def is_small(self) -> bool:
        nodes = [x for x in self.program.nodes if not x.is_inline]
        starts = sum(x.size for x in nodes if not x.function)
        cells = sum(x.size for x in nodes)
        return starts <= FEW_NUMBERS and len(nodes) <= FEW_NODES and cells <= FEW_CELLS

    def operations(self, numbers: Sequence[Quantity]) -> list[Operation]:
        """Those that make or use these numbers, with their inputs."""
        program = self.program
        nodes = {program.nodes[q.at[0]] for q in numbers}
        nodes |= {
            use.node for q in numbers if q.what == "gradient" for use in program.uses[q.at[0]]
        }
        if self.is_small:
            nodes |= {x for x in program.nodes if x.function and not program.is_hidden(x)}
        inputs = {x for node in nodes for x in node.inputs if not x.is_inline}
        return [
            Operation(
                x.number,
                self.label(x),
                self.trace.names.full_code(x) if x.function and x in nodes else "",
                list(x.shape),
                [of.number for of in x.inputs if x in nodes and not of.is_inline],
            )
            for x in sorted(nodes | inputs, key=lambda x: x.number)
        ]

"""How a learner gets each cell of a program from earlier ones: by the engine's own operations, run
on the numbers that stand on their paper."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from backprop_explorer.course.practice.rounded import Rounded, through, total
from backprop_explorer.course.practice.subject import Numbers
from backprop_explorer.effort import spend
from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.operations.activations import SLOPES_FROM_OUTPUT
from backprop_explorer.engine.operations.elementwise import Elementwise
from backprop_explorer.engine.operations.function import Function
from backprop_explorer.engine.operations.probabilities import AlongAnAxis
from backprop_explorer.engine.operations.products import Bilinear
from backprop_explorer.engine.operations.rearranging import Rearrangement
from backprop_explorer.engine.operations.reductions import Mean, Sum
from backprop_explorer.experiments.limits import MAX_GIVEN, MAX_PROBLEM_ARRAY
from backprop_explorer.graphs.notation.cells import made, reaches
from backprop_explorer.graphs.notation.derivations import Finder
from backprop_explorer.graphs.notation.pen import Cell, What
from backprop_explorer.graphs.program import Node, Use
from backprop_explorer.graphs.trace import GraphTrace
from backprop_explorer.messages.errors import InputError
from backprop_explorer.notation.quantities import Q, Quantity

# Their formulas name every cell that they need. The others may need all of an array.
SPELLED_OUT = Elementwise | Bilinear | Rearrangement | Sum | Mean


def quantity_of(cell: Cell) -> Quantity:
    return Q(cell.what, cell.node.number, *cell.indices)


@dataclass(frozen=True)
class CellsByHand:
    trace: GraphTrace
    numbers: Numbers
    zero: Rounded

    def worked(self, cell: Cell) -> Rounded | None:
        if cell.what == "value":
            return self._value(cell) if cell.node.function else None
        uses = self.trace.program.uses[cell.node.number]
        return total(self._part(use, cell.at) for use in uses) if uses else None

    def _value(self, cell: Cell) -> Rounded:
        op, pen = self._operation(cell.node)
        made(op, pen, cell.node, cell.at)
        terms = [*pen.used] if isinstance(op, SPELLED_OUT) else _all("value", cell.node.inputs)
        return self._redone(cell.node, terms, lambda op: op.Y.flat[cell.at])

    def _part(self, use: Use, at: int) -> Rounded:
        """What one use sends back to a cell."""
        (node, place), (op, pen) = use, self._operation(use.node)
        cells, local = reaches(op, pen, node, place, at)
        upstream = [Cell("gradient", node, k) for k in cells]
        if isinstance(op, Elementwise):
            return total(self._n(up) * self._local(use, at, up.at) for up in upstream)
        for k in cells:
            local(k)
        terms = [*pen.used]
        if not isinstance(op, SPELLED_OUT):
            terms = _all("value", [node] if isinstance(op, AlongAnAxis) else node.inputs)
        return self._redone(node, [*upstream, *terms], lambda op: op.part(place).flat[at])

    def _local(self, use: Use, at: int, k: int) -> Rounded:
        (node, place), (op, pen) = use, self._operation(use.node)
        if of_output := SLOPES_FROM_OUTPUT.get(op.name):
            return through(of_output, self._n(Cell("value", node, k)))
        reaches(op, pen, node, place, at).local(k)
        only_k = np.zeros(node.shape)
        only_k.flat[k] = 1
        terms = [*pen.used]
        if op.branches() is not None:  # at a tie, its formula names nothing
            terms += [term for term in self._terms_of(node, k) if term not in terms]
        return self._redone(node, terms, lambda op: op.part(place).flat[at], only_k)

    def _terms_of(self, node: Node, k: int) -> list[Cell]:
        op, pen = self._operation(node)
        made(op, pen, node, k)
        return [*pen.used]

    def _operation(self, node: Node) -> tuple[Function, Finder]:
        if max(x.size for x in (node, *node.inputs)) > MAX_PROBLEM_ARRAY:
            raise InputError("problem_too_large", limit=MAX_GIVEN)
        return self.trace.operation(node), Finder(self.trace, most=MAX_PROBLEM_ARRAY)

    def _n(self, cell: Cell) -> Rounded:
        return self.numbers(quantity_of(cell))

    def _redone(
        self,
        node: Node,
        terms: list[Cell],
        read: Callable[[Function], Any],
        upstream: Array | None = None,
    ) -> Rounded:
        own, numbers = self.trace.operation(node), [self._n(term) for term in terms]
        spend(100 * (1 + sum(bool(number.slack) for number in numbers)))

        def redone(*values: float) -> Any:
            def theirs(what: What, x: Node, array: Array) -> Array:
                for term, value in zip(terms, values, strict=False):
                    if term.node is x and term.what == what:
                        array.flat[term.at] = value
                return array

            inputs = [theirs("value", x, self.trace.value(x).copy()) for x in node.inputs]
            op = own.at(
                inputs, theirs("gradient", node, (own.dY if upstream is None else upstream).copy())
            )
            theirs("value", node, op.Y)
            return read(op)

        return through(redone, *numbers or [self.zero], roundings=_roundings(own, numbers))


def _all(what: What, nodes: Iterable[Node]) -> list[Cell]:
    return [Cell(what, x, at) for x in nodes if not x.is_inline for at in range(x.size)]


def _roundings(op: Function, terms: list[Rounded]) -> float:
    """How many its own arithmetic may take, each weighed by what it is then multiplied by."""
    if isinstance(op, Rearrangement | Sum) or op.name in ("add", "subtract", "negate"):
        return 0
    if isinstance(op, Bilinear):
        return len(terms) / 2
    if isinstance(op, Elementwise):
        return 1 if op.name == "multiply" else 2
    return 1 + sum(max(1, abs(term.value)) for term in terms) if op.branches() is None else 0

"""The terms of one cell, for each family of operations: what `made` a value, and the output cells
that an input cell `reaches`, each with its local gradient."""

from collections.abc import Callable
from functools import singledispatch
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from backprop_explorer.engine.operations.elementwise import Elementwise, Power
from backprop_explorer.engine.operations.function import Function
from backprop_explorer.engine.operations.probabilities import (
    AlongAnAxis,
    LabelledCrossEntropy,
    Softmax,
)
from backprop_explorer.engine.operations.products import Bilinear
from backprop_explorer.engine.operations.rearranging import Rearrangement
from backprop_explorer.engine.operations.reductions import Max, Mean, Reduction, Variance
from backprop_explorer.engine.operations.windows import MaxPool2d
from backprop_explorer.graphs.notation.pen import Pen
from backprop_explorer.graphs.notation.spellings import filled, spelling_of
from backprop_explorer.graphs.program import Node

LARGE_SCORE = 30  # beyond it, softmax is written with its largest score taken off


class Reach(NamedTuple):
    cells: list[int]
    local: Callable[[int], str]


@singledispatch
def made(op: Function, pen: Pen, node: Node, k: int) -> str:
    raise NotImplementedError


@singledispatch
def reaches(op: Function, pen: Pen, node: Node, i: int, j: int) -> Reach:
    raise NotImplementedError


def _numbered(shape: tuple[int, ...]) -> NDArray[np.intp]:
    return np.arange(int(np.prod(shape))).reshape(shape)


def _counted(shape: tuple[int, ...]) -> NDArray[np.float64]:
    """From 1, which leaves 0 for no cell."""
    return np.asarray(_numbered(shape) + 1, float)


def _where(is_so: Any) -> list[int]:
    cells: list[int] = np.flatnonzero(is_so).tolist()
    return cells


# Each cell alone


class _Fields(dict[str, Any]):
    """Written on demand, so that the pen notes only the cells that a template names."""

    def __init__(self, op: Function, pen: Pen, node: Node, k: int) -> None:
        super().__init__(times=pen.times, leak=getattr(op, "leak", 0))
        self.pen, self.node, self.k = pen, node, k
        self.nodes = {"a": node.inputs[0], "b": node.inputs[-1], "y": node}
        self.nodes["m"] = node.inputs[len(node.inputs) // 2]

    def at(self, letter: str) -> int:
        """The cell that a broadcast puts at k."""
        shape, at = self.nodes[letter].shape, 0
        indices = np.unravel_index(self.k, self.node.shape) if shape else ()
        for index, size in zip(indices[len(indices) - len(shape) :], shape, strict=True):
            at = at * size + int(index) % size
        return at

    def number(self, letter: str) -> float:
        return float(self.pen.trace.value(self.nodes[letter]).flat[self.at(letter)])

    def __missing__(self, key: str) -> str:
        if key == "less":
            is_plain = self.nodes["b"].is_inline
            return (
                self.pen.number(self.number("b") - 1, bare=True) if is_plain else f"{self['B']} - 1"
            )
        return self.pen.value(self.nodes[key.lower()], self.at(key.lower()), bare=key.isupper())


@made.register
def _(op: Elementwise, pen: Pen, node: Node, k: int) -> str:
    return filled(spelling_of(node).latex, _Fields(op, pen, node, k))


@reaches.register
def _(op: Elementwise, pen: Pen, node: Node, i: int, j: int) -> Reach:
    def local(k: int) -> str:
        spelling, fields = spelling_of(node), _Fields(op, pen, node, k)
        if spelling.tie and fields.number("a") == fields.number("b"):
            return spelling.tie
        if isinstance(op, Power) and fields.number("a" if i else "b") == 0:
            return "0"
        return filled(spelling.local[i], fields).removesuffix("^{1}")

    shape = node.inputs[i].shape
    is_whole = shape == node.shape
    return Reach(
        [j] if is_whole else _where(np.broadcast_to(_numbered(shape), node.shape) == j), local
    )


# Cells that only move. Run on the cells' own numbers, the operation shows where each goes.


def _origins(op: Function, node: Node) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    starts = np.cumsum([0, *(x.size for x in node.inputs)])
    numbered = [
        np.asarray(_numbered(x.shape) + at, float)
        for x, at in zip(node.inputs, starts, strict=False)
    ]
    return op.at(numbered).Y.ravel().astype(np.intp), starts


@made.register
def _(op: Rearrangement, pen: Pen, node: Node, k: int) -> str:
    origins, starts = _origins(op, node)
    i = int(starts.searchsorted(origins[k], "right")) - 1
    return pen.value(node.inputs[i], origins[k] - starts[i], bare=True)


@reaches.register
def _(op: Rearrangement, pen: Pen, node: Node, i: int, j: int) -> Reach:
    origins, starts = _origins(op, node)
    return Reach(_where(origins == starts[i] + j), lambda _: "1")


# Sums of products. With a single 1 on one side, and the cells' own numbers on the other, the
# operation shows which cells meet.


def _single(shape: tuple[int, ...], at: int) -> NDArray[np.float64]:
    return np.asarray(_numbered(shape) == at, float)


@made.register
def _(op: Bilinear, pen: Pen, node: Node, k: int) -> str:
    a, b = node.inputs
    probe = op.at([op.A, _counted(b.shape)], _single(node.shape, k))
    partners = probe.part(0).ravel().astype(np.intp) - 1
    terms = pen.sum(
        _where(partners >= 0),
        lambda j: f"{pen.value(a, j)} {pen.times} {pen.value(b, partners[j])}",
        lambda rest: float(op.A.take(rest) @ op.B.take(partners[rest])),
    )
    return terms or "0"  # a window that lies wholly in the padding


@reaches.register
def _(op: Bilinear, pen: Pen, node: Node, i: int, j: int) -> Reach:
    other = node.inputs[1 - i]
    probes = [_single(node.inputs[i].shape, j), _counted(other.shape)]
    partners = op.at(probes[:: -1 if i else 1]).Y.ravel().astype(np.intp) - 1
    return Reach(_where(partners >= 0), lambda k: pen.value(other, partners[k]))


# One number of many


def _groups(op: Reduction) -> NDArray[np.intp]:
    """For each input cell, the output cell that it goes into."""
    return np.broadcast_to(_numbered(op.y.shape), op.A.shape).ravel()


def _extreme(name: str, pen: Pen, x: Node, cells: list[int]) -> str:
    shown, rest = cells[: pen.most], pen.trace.value(x).take(cells[pen.most :]).tolist()
    terms = [pen.value(x, j, bare=True) for j in shown]
    terms += [pen.rest((max if name == "max" else min)(rest), len(rest))] if rest else []
    return rf"\{name}({', '.join(terms)})" if len(terms) > 1 else terms[0]


@made.register
def _(op: Reduction, pen: Pen, node: Node, k: int) -> str:
    x, cells = node.inputs[0], _where(_groups(op) == k)
    if isinstance(op, Max):
        return _extreme(op.name, pen, x, cells)
    if isinstance(op, Variance):
        mean = pen.named(r"\mu", float(op.A.take(cells).mean()))
        squares = pen.sum(
            cells,
            lambda j: f"({pen.value(x, j, bare=True)} - {mean})^{{2}}",
            lambda rest: float(np.square(op.centred.take(rest)).sum()),
        )
        return rf"({squares}) / {op.divisor:.0f}"
    total = pen.sum(cells, lambda j: pen.value(x, j), lambda rest: float(op.A.take(rest).sum()))
    return f"({total}) / {len(cells)}" if isinstance(op, Mean) else total


@reaches.register
def _(op: Reduction, pen: Pen, node: Node, i: int, j: int) -> Reach:
    groups = _groups(op)
    k, cells = int(groups[j]), _where(groups == groups[j])

    def local(_: int) -> str:
        if isinstance(op, Variance):
            mean = pen.named(r"\mu", float(op.A.take(cells).mean()))
            own = pen.value(node.inputs[0], j, bare=True)
            return rf"\frac{{2 \times ({own} - {mean})}}{{{op.divisor:.0f}}}"
        if isinstance(op, Max):
            winners = int(op.branches().take(cells).sum())
            sides = (pen.value(node.inputs[0], j, bare=True), pen.value(node, k, bare=True))
            return "[{} = {}]".format(*sides) + f" / {winners}" * (winners > 1)
        return rf"\frac{{1}}{{{len(cells)}}}" if isinstance(op, Mean) else "1"

    return Reach([k], local)


@made.register
def _(op: MaxPool2d, pen: Pen, node: Node, k: int) -> str:
    return _extreme("max", pen, node.inputs[0], op.cells[k].tolist())


@reaches.register
def _(op: MaxPool2d, pen: Pen, node: Node, i: int, j: int) -> Reach:
    return Reach(_where((op.cells == j).any(1)), lambda k: str(int(op.winners[k] == j)))


# Probabilities


def _row(op: AlongAnAxis, k: int) -> list[int]:
    indices: list[Any] = list(np.unravel_index(k, op.A.shape))
    indices[op.axis] = slice(None)
    cells: list[int] = _numbered(op.A.shape)[tuple(indices)].tolist()
    return cells


@made.register
def _(op: AlongAnAxis, pen: Pen, node: Node, k: int) -> str:
    x, cells = node.inputs[0], _row(op, k)
    shift = float(op.A.take(cells).max())
    shift *= abs(shift) > LARGE_SCORE

    def score(j: int) -> str:
        return pen.value(x, j, bare=True) + f" - {pen.number(shift)}" * bool(shift)

    total = pen.sum(
        cells,
        lambda j: rf"\exp({score(j)})",
        lambda rest: float(np.exp(op.A.take(rest) - shift).sum()),
    )
    return (
        rf"\exp({score(k)}) / ({total})"
        if isinstance(op, Softmax)
        else rf"{score(k)} - \ln({total})"
    )


@reaches.register
def _(op: AlongAnAxis, pen: Pen, node: Node, i: int, j: int) -> Reach:
    def local(k: int) -> str:
        if not isinstance(op, Softmax):
            return rf"({'1 ' * (k == j)}- \exp({pen.value(node, j, bare=True)}))"
        own = pen.value(node, j)
        return (
            f"{own} {pen.times} (1 - {own})"
            if k == j
            else f"(-{pen.value(node, k)} {pen.times} {own})"
        )

    return Reach(_row(op, j), local)


@made.register
def _(op: LabelledCrossEntropy, pen: Pen, node: Node, k: int) -> str:
    def surprise(j: int) -> str:
        pen.value(node.inputs[0], j)
        chance = float(np.exp(op.log_p.flat[j]))
        if chance < 1e-300 and pen.digits:
            return pen.number(op.log_p.flat[j])
        return rf"\ln({pen.named(_chance(op, j), chance)})"

    cells = op.labelled.tolist()
    total = pen.sum(cells, surprise, lambda rest: float(op.log_p.take(rest).sum()))
    return f"-({total}) / {len(cells)}" if len(cells) > 1 else f"-{total}"


@reaches.register
def _(op: LabelledCrossEntropy, pen: Pen, node: Node, i: int, j: int) -> Reach:
    def local(_: int) -> str:
        pen.value(node.inputs[0], j)
        chance = pen.named(_chance(op, j), float(np.exp(op.log_p.flat[j])))
        miss = f"({chance} - {int(j in op.labelled)})"
        return miss + f" / {op.n:.0f}" * bool(op.n > 1)

    return Reach([0], local)


def _chance(op: LabelledCrossEntropy, j: int) -> str:
    return rf"\mathrm{{p}}[{','.join(map(str, np.unravel_index(j, op.A.shape)))}]"

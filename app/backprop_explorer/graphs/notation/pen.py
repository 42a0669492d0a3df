"""A cell is one number of a node. A pen writes cells as symbols or as numbers, so that one
derivation gives both the rule and the rule with these numbers."""

import re
from collections.abc import Callable, Sequence
from math import isfinite
from typing import Literal, NamedTuple

import numpy as np

from backprop_explorer.graphs.program import Node, Program, shape_text
from backprop_explorer.graphs.trace import GraphTrace
from backprop_explorer.messages.errors import InputError, excerpt
from backprop_explorer.notation.numbers import latex

What = Literal["value", "gradient"]


class Cell(NamedTuple):
    what: What
    node: Node
    at: int = 0  # in the flattened array

    @property
    def indices(self) -> tuple[int, ...]:
        return (
            tuple(map(int, np.unravel_index(self.at, self.node.shape))) if self.node.shape else ()
        )

    @property
    def brackets(self) -> str:
        return f"[{', '.join(map(str, self.indices))}]" if self.node.shape else ""

    def __str__(self) -> str:
        return ":".join(map(str, (self.what, self.node.number, *self.indices)))

    def number_in(self, trace: GraphTrace) -> float:
        return float(
            (trace.value if self.what == "value" else trace.gradient)(self.node).flat[self.at]
        )


def cell_named(program: Program, quantity: str) -> Cell:
    """`gradient:W:0:1` is the gradient of W[0, 1]. A node's number may stand for its name."""
    parts = re.fullmatch(r"(value|gradient):(?:([0-9]{1,9})|([^:]+))((?::[0-9]{1,9})*)", quantity)
    node = None
    if parts:
        nodes = program.nodes[int(parts[2]) :] if parts[2] else [program.names.get(parts[3])]
        node = nodes[0] if nodes else None
    if (
        not parts
        or not node
        or (node.role == "constant" and parts[1] == "gradient" and node is not program.output)
    ):
        raise InputError("no_such_cell", ("quantity",), found=excerpt(quantity))
    indices = [int(index) for index in parts[4].split(":")[1:]]
    if len(indices) != len(node.shape) or any(
        i >= n for i, n in zip(indices, node.shape, strict=True)
    ):
        raise InputError("cell_outside", ("quantity",), shape=shape_text(node.shape))
    at = int(np.ravel_multi_index(indices, node.shape)) if indices else 0
    return Cell("value" if parts[1] == "value" else "gradient", node, at)


class Pen:
    """It notes the cells that it has `used`. A sum shows its `most` first terms."""

    def __init__(
        self,
        trace: GraphTrace,
        digits: int | None = None,
        *,
        links: bool = False,
        most: int = 9,
        significant: int = 2,
    ) -> None:
        """With no `digits`, it writes symbols."""
        self.trace, self.names, self.digits = trace, trace.names, digits
        self.links, self.most, self.significant = links, most, significant
        self.used: dict[Cell, None] = {}
        self.times = r"\times" if digits else r"\cdot"

    def number(self, value: float, *, bare: bool = False) -> str:
        if not isfinite(value):
            return r"\infty"
        text = latex(value, self.digits or 6, self.significant)
        return text if bare or not (value < 0 or "e" in text) else f"({text})"

    def named(self, symbol: str, value: float) -> str:
        """A number on the way, which is no node's."""
        return self.number(value) if self.digits else symbol

    def linked(self, cell: Cell, text: str) -> str:
        return rf"\htmlData{{q={cell}}}{{{text}}}" if self.links else text

    def letters(self, cell: Cell) -> str:
        return self.names.symbol(cell.node) + cell.brackets.replace(" ", "")

    def symbol(self, cell: Cell) -> str:
        text = self.letters(cell)
        if cell.what == "gradient":
            output = self.trace.program.output
            is_scalar = not cell.node.shape and not output.shape
            text = partial(self.names.symbol(output), text) if is_scalar else f"d{text}"
        return self.linked(cell, text)

    def term(self, cell: Cell, *, bare: bool = False) -> str:
        number = cell.number_in(self.trace)
        if cell.node.is_inline:
            return self.number(number, bare=bare)
        self.used[cell] = None
        return (
            self.linked(cell, self.number(number, bare=bare)) if self.digits else self.symbol(cell)
        )

    def value(self, node: Node, at: int, *, bare: bool = False) -> str:
        return self.term(Cell("value", node, int(at)), bare=bare)

    def result(self, cell: Cell) -> str:
        return self.linked(cell, self.number(cell.number_in(self.trace), bare=True))

    def rest(self, value: float, count: int) -> str:
        return (
            rf"\underbrace{{{self.number(value)}}}_{{\cdots\,{count}}}"
            if self.digits
            else r"\cdots"
        )

    def sum(
        self, cells: Sequence[int], write: Callable[[int], str], rest: Callable[[list[int]], float]
    ) -> str:
        shown, others = cells[: self.most], list(cells[self.most :])
        terms = [write(cell) for cell in shown]
        return added(terms + ([self.rest(rest(others), len(others))] if others else []))


def added(terms: Sequence[str]) -> str:
    """The braces keep a line from breaking inside a term."""
    return " + ".join(f"{{{term}}}" if len(terms) > 1 else term for term in terms)


def partial(of: str, by: str) -> str:
    return rf"\frac{{\partial {of}}}{{\partial {by}}}"

"""What general rules are written with: letters for one unit, and matrices for a layer."""

from dataclasses import dataclass, replace
from string import Template
from typing import Literal

from backprop_explorer.engine.trace import Trace
from backprop_explorer.notation.symbols import Notation

Role = Literal["result", "left", "right", "same", "column", "summed"]

EDGE_MATRICES = ("weights", "shares", "dw", "penalised", "weight_changes", "new_weights")
COLUMNS = ("biases", "db", "bias_changes", "new_biases")
MIRRORED: dict[Role, Role] = {"left": "right", "right": "left"}


@dataclass(frozen=True)
class Operand:
    """A matrix in an equation: layers[layer][what], transposed or not.

    The result's cell (r, c) comes from row r of the `left` operand, column c of the `right` one,
    and cell (r, c) of each `same` one. It takes its own unit's part of a broadcast `column` and of
    a `summed` matrix.
    """

    what: str
    layer: int
    symbol: str
    shape: tuple[int, int]
    role: Role
    transposed: bool
    before: str  # the LaTeX on either side of it
    after: str


@dataclass(frozen=True)
class Equation:
    formula: str
    operands: list[Operand]


@dataclass(frozen=True)
class LayerNotation:
    """Layer l's letters and matrices. k is one of its units, and j one of the layer before.
    Equations are given with samples as columns, and come out as the notation has them."""

    notation: Notation
    l: int

    @property
    def trace(self) -> Trace:
        return self.notation.trace

    def at(self, l: int) -> "LayerNotation":
        return LayerNotation(self.notation, l)

    def unit(self, letter: str, index: str = "k") -> str:
        return self.notation.written(letter, self.l, f"^{{[{self.l}]}}_{index}")

    def edge(self, letter: str, index: str = "kj") -> str:
        return self.unit(letter, f"{{{index[::-1] if self.notation.is_mirrored else index}}}")

    @property
    def source(self) -> str:
        """The value at an edge's start."""
        return f"a^{{[{self.l - 1}]}}_j" if self.l > 1 else "x_j"

    @property
    def over_samples(self) -> str:
        is_mean = self.trace.settings.reduction == "mean"
        return (r"\frac{1}{m} " * is_mean + r"\sum_s ") * (self.trace.samples > 1)

    def matrix(self, before: str, what: str, role: Role = "same", after: str = "") -> Operand:
        """`what` may end in .T."""
        sizes, l, is_mirrored = self.trace.network.sizes, self.l, self.notation.is_mirrored
        what, has_top = what.removesuffix(".T"), what.endswith(".T")
        columns = (
            sizes[l - 1] if what in EDGE_MATRICES else 1 if what in COLUMNS else self.trace.samples
        )
        transposed = has_top != is_mirrored
        shape = (columns, sizes[l]) if transposed else (sizes[l], columns)
        symbol = self.notation.matrix(what, l, transposed=has_top)
        role = MIRRORED.get(role, role) if is_mirrored else role
        return Operand(what, l, symbol, shape, role, transposed, before, after)

    def result(self, what: str) -> Operand:
        return self.matrix("", what, "result")

    def product(self, before: str, left: Operand, right: Operand, after: str = "") -> list[Operand]:
        first, second = (right, left) if self.notation.is_mirrored else (left, right)
        return [
            replace(first, role="left", before=before),
            replace(second, role="right", before=r"\cdot", after=after),
        ]

    def factor(self, what: str) -> Operand:
        """For a product."""
        return self.matrix("", what)


def equation_of(*operands: Operand, **numbers: object) -> Equation:
    """Each of `numbers`, such as $m, is a letter in the formula and a number by the matrices."""
    formula = " ".join(f"{o.before} {o.symbol}{o.after}" for o in operands)
    if numbers:
        formula = Template(formula).substitute({name: name for name in numbers})
        operands = tuple(
            replace(o, before=Template(o.before).substitute(numbers)) for o in operands
        )
    return Equation(formula.strip(), list(operands))


def in_letters(template: str, **symbols: str) -> str:
    """A formula as a general rule has it, with no signs for its products."""
    return Template(template).substitute(symbols).replace(r" \times ", r" \, ")

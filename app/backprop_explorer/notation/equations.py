"""What general rules are written with: letters for one unit, and matrices for a layer."""

from dataclasses import dataclass
from string import Template
from typing import Literal

from backprop_explorer.engine.trace import Trace
from backprop_explorer.notation.quantities import NEW

Role = Literal["result", "left", "right", "same", "column", "summed"]


@dataclass(frozen=True)
class Operand:
    """A matrix in an equation: layers[layer][what], transposed or not.

    The result's cell (r, c) comes from row r of the `left` and `summed` operands, column c of the
    `right` one, cell (r, c) of each `same` one, and cell r of a broadcast `column`.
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


LETTERS = {
    "weights": "W",
    "biases": "b",
    "z": "Z",
    "a": "A",
    "error": "E",
    "dz": "dZ",
    "shares": "S",
    "dw": "dW",
    "db": "db",
    "weight_changes": r"\Delta W",
    "bias_changes": r"\Delta b",
}
EDGE_MATRICES = ("weights", "shares", "dw", "weight_changes", "new_weights")
COLUMNS = ("biases", "db", "bias_changes", "new_biases")


def matrix_symbol(trace: Trace, what: str, l: int, *, transposed: bool = False) -> str:
    top = r"\top" * transposed
    if what == "targets" or (what, l) == ("a", 0):
        return ("Y" if what == "targets" else "X") + (f"^{top}" if top else "")
    if what == "slope":
        return f"g'(Z^{{[{l}]}})"
    letter, mark = LETTERS[what.removeprefix("new_")], NEW * what.startswith("new_")
    return f"{_marked(trace, letter, l)}^{{[{l}]{mark}{top}}}"


@dataclass(frozen=True)
class LayerNotation:
    """Layer l's letters and matrices. k is one of its units, and j one of the layer before."""

    trace: Trace
    l: int

    def unit(self, letter: str, index: str = "k") -> str:
        return f"{_marked(self.trace, letter, self.l)}^{{[{self.l}]}}_{index}"

    def edge(self, letter: str, index: str = "kj") -> str:
        return self.unit(letter, f"{{{index}}}")

    @property
    def source(self) -> str:
        """The value at an edge's start."""
        return f"a^{{[{self.l - 1}]}}_j" if self.l > 1 else "x_j"

    @property
    def mean(self) -> str:
        return r"\frac{1}{m} \sum_s " if self.trace.samples > 1 else ""

    def matrix(
        self, before: str, what: str, role: Role = "same", layer: int | None = None, after: str = ""
    ) -> Operand:
        """`what` may end in .T."""
        sizes, l = self.trace.network.sizes, self.l if layer is None else layer
        what, transposed = what.removesuffix(".T"), what.endswith(".T")
        columns = (
            sizes[l - 1] if what in EDGE_MATRICES else 1 if what in COLUMNS else self.trace.samples
        )
        shape = (columns, sizes[l]) if transposed else (sizes[l], columns)
        symbol = matrix_symbol(self.trace, what, l, transposed=transposed)
        return Operand(what, l, symbol, shape, role, transposed, before, after)

    def result(self, what: str, layer: int | None = None) -> Operand:
        return self.matrix("", what, "result", layer)


def equation_of(*operands: Operand) -> Equation:
    formula = " ".join(f"{o.before} {o.symbol}{o.after}" for o in operands)
    return Equation(formula.strip(), list(operands))


def in_letters(template: str, **symbols: str) -> str:
    """A formula as a general rule has it, with no signs for its products."""
    return Template(template).substitute(symbols).replace(r" \times ", r" \, ")


def _marked(trace: Trace, letter: str, l: int) -> str:
    """A tilde marks an update direction that is no derivative."""
    is_direction = letter.startswith("d") and not trace.is_gradient(l)
    return rf"\widetilde{{{letter}}}" if is_direction else letter

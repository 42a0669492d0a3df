"""How one number of a program came about. Each of its terms can be asked about in turn."""

from dataclasses import dataclass, replace
from itertools import islice
from math import isfinite
from typing import Annotated

from pydantic import Field

from backprop_explorer.effort import spend
from backprop_explorer.engine.arrays import ignore_overflow
from backprop_explorer.graphs.computation import Computation
from backprop_explorer.graphs.editing import is_editable
from backprop_explorer.graphs.notation.derivations import derive, equation, makers
from backprop_explorer.graphs.notation.pen import Cell, Pen, cell_named
from backprop_explorer.graphs.notation.spellings import function_of
from backprop_explorer.graphs.options import ViewOptions
from backprop_explorer.graphs.picture import Grid, grid_of
from backprop_explorer.graphs.probing import GraphProbe
from backprop_explorer.graphs.trace import GraphTrace
from backprop_explorer.graphs.view import View
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.notation.numbers import latex_lines
from backprop_explorer.notation.verdicts import Checked

SIGNIFICANT, MOST_TERMS = 6, 25
EXPLAINING_COST = 400_000  # microseconds, of all cells at once
NUDGES = (0.1, 0.01, 0.001)
AROUND = (6, 4)  # rows and columns


class CellOptions(ViewOptions):
    quantity: Annotated[str, Field(max_length=200)]
    """`value:q`, or `gradient:W:0:1` for a cell. A node's number may stand for its name."""


@dataclass(frozen=True)
class CellTerm:
    quantity: str
    name: str
    symbol: str
    value: float | None


@dataclass(frozen=True)
class Nudge:
    """How far the output `moved` when the leaf did by h, and how far the gradient says."""

    h: float
    moved: float
    predicted: float


@dataclass(frozen=True, repr=False)
class CellExplanation(CellTerm):
    """A number that is given has no `formula`. `lit` are the drawn cells that made it, `around`
    its neighbours in its array, and `group` the one to look inside to see its node."""

    sentence: str
    formula: str | None
    numbers: str | None
    terms: list[CellTerm]
    lit: list[str]
    shape: list[int]
    around: Grid | None
    line: int
    group: int | None
    is_editable: bool
    nudges: list[Nudge]
    check: Checked | None

    def __repr__(self) -> str:
        return f"<{self.name}: {self.value}. {self.sentence}>"

    def _repr_latex_(self) -> str:
        return latex_lines(self.formula or self.symbol, self.numbers)


@ignore_overflow
def explain_cell(
    computation: Computation, options: CellOptions, say: Translator
) -> CellExplanation:
    cell = cell_named(computation.parsed, options.quantity)
    trace, node = GraphTrace(computation), cell.node
    if not (trace.has_value if cell.what == "value" else trace.has_gradient)(node):
        trace.require_finite()
    spend(4 * trace.program.cost + 2_000)
    explained = _derived(trace, options.view_of(trace), cell, options, say)
    nudges, check = [], None
    if node.role == "leaf" and not trace.fault:
        probe, gradient = GraphProbe(trace), Cell("gradient", node, cell.at)
        moves = ((h, probe.output_at(cell, h) - trace.output) for h in NUDGES)
        nudges = [
            Nudge(h, moved, h * gradient.number_in(trace)) for h, moved in moves if isfinite(moved)
        ]
        check = probe.check(gradient, None, say)
    return replace(explained, is_editable=is_editable(trace, cell), nudges=nudges, check=check)


@ignore_overflow
def explain_all_cells(
    trace: GraphTrace, options: ViewOptions, say: Translator
) -> dict[str, CellExplanation]:
    """Those in view first, and small arrays before large ones, as far as there is room. None has
    a nudge or a check."""
    view, program = options.view_of(trace), trace.program
    nodes = sorted(program.nodes, key=lambda node: (node not in view.shown, node.size))
    cells = (
        Cell(what, node, at)
        for node in nodes
        for at in range(node.size)
        for what in ("value", "gradient")
        if not node.is_inline
        and (trace.has_value if what == "value" else trace.has_gradient)(node)
        and (what == "value" or node.role != "constant")
    )
    cost = 500 + program.largest / 10
    chosen = list(islice(cells, int(EXPLAINING_COST / cost)))
    spend(cost * len(chosen))
    return {str(cell): _derived(trace, view, cell, options, say) for cell in chosen}


def _derived(
    trace: GraphTrace, view: View, cell: Cell, options: ViewOptions, say: Translator
) -> CellExplanation:
    node = cell.node
    symbols = Pen(trace, links=options.links, most=MOST_TERMS)
    pen = Pen(trace, options.digits, links=options.links, most=MOST_TERMS, significant=SIGNIFICANT)
    formula, worked = derive(symbols, cell), derive(pen, cell)
    holders = (g.number for g in trace.program.groups if node in g.children)
    return CellExplanation(
        **vars(_term(trace, cell, say)),
        sentence=_sentence(trace, cell, say),
        formula=formula and equation(symbols.symbol(cell), formula),
        numbers=worked and equation(pen.symbol(cell), worked, pen.result(cell)),
        terms=[_term(trace, term, say) for term in pen.used],
        lit=[str(maker) for maker in makers(trace, cell, view.shown)],
        shape=list(node.shape),
        around=_around(trace, cell) if node.shape else None,
        line=node.line,
        group=None if node in view.shown else next(holders, None),
        is_editable=False,
        nudges=[],
        check=None,
    )


def _term(trace: GraphTrace, cell: Cell, say: Translator) -> CellTerm:
    name = say(f"graph.name.{cell.what}", name=trace.names.label(cell.node) + cell.brackets)
    number = cell.number_in(trace)
    return CellTerm(
        str(cell), name, Pen(trace).symbol(cell), number + 0.0 if isfinite(number) else None
    )


def _sentence(trace: GraphTrace, cell: Cell, say: Translator) -> str:
    program, label, node = trace.program, trace.names.label, cell.node
    if cell.what == "value" and node.function:
        facts = {"y": label(node), "a": label(node.inputs[0]), "b": label(node.inputs[-1])}
        return say(f"does.{function_of(node).name}", **facts)
    kind: str = node.role
    if cell.what == "gradient":
        kind = (
            "seed"
            if node is program.output
            else "gradient"
            if program.reaches_output(node)
            else "idle"
        )
    return say(f"graph.meaning.{kind}", output=label(program.output))


def _around(trace: GraphTrace, cell: Cell) -> Grid:
    across = cell.node.shape[-1]
    sides = zip(divmod(cell.at, across), (cell.node.size // across, across), AROUND, strict=True)
    starts = (
        (max(0, min(at - most // 2, count - most)), min(count, most)) for at, count, most in sides
    )
    values = (trace.value if cell.what == "value" else trace.gradient)(cell.node)
    return grid_of(values, *(range(start, start + count) for start, count in starts))

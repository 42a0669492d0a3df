"""The Python API for typed programs."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from backprop_explorer.engine.arrays import Array, ignore_overflow
from backprop_explorer.exchange.exports import require_form
from backprop_explorer.exchange.graph_exports import GraphExportOptions, export_graph
from backprop_explorer.exchange.offline import framed
from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.graphs.computation import Computation
from backprop_explorer.graphs.descent import descend
from backprop_explorer.graphs.editing import SetCell, edited, with_leaf
from backprop_explorer.graphs.examples import example_named
from backprop_explorer.graphs.explain import CellExplanation, CellOptions, explain_cell
from backprop_explorer.graphs.from_network import as_graph
from backprop_explorer.graphs.landscape import Landscape, landscape
from backprop_explorer.graphs.probing import check_gradients
from backprop_explorer.graphs.sizes import gradient_sizes
from backprop_explorer.graphs.trace import GraphTrace
from backprop_explorer.library.names import ExportForm, GraphName, Language, OptimizerName
from backprop_explorer.library.values import plain
from backprop_explorer.messages.errors import translator_for
from backprop_explorer.notation.verdicts import CheckReport
from backprop_explorer.stepping.options import ProbeOptions

Numbers = float | Array


class DescentSettings(TypedDict, total=False):
    optimizer: OptimizerName
    learning_rate: float
    momentum: float


@dataclass(frozen=True, repr=False, eq=False)
class Graph:
    """One pass through a program. In a notebook it shows as the animated player. `divergence`
    says why descent stopped early, if it did."""

    computation: Computation
    lang: str = "en"
    divergence: str | None = None
    _trace: GraphTrace = field(init=False)

    def __post_init__(self) -> None:
        translator_for(self.lang)
        object.__setattr__(self, "_trace", GraphTrace(self.computation).require_finite())

    @property
    def program(self) -> str:
        return self.computation.program

    @cached_property
    def values(self) -> dict[str, Numbers]:
        """By top-level name: a float, or an array."""
        names = self._trace.program.names
        return {name: _handed_out(self._trace.value(node)) for name, node in names.items()}

    @cached_property
    def gradients(self) -> dict[str, Numbers]:
        names = self._trace.program.names
        return {name: _handed_out(self._trace.gradient(node)) for name, node in names.items()}

    @property
    def output(self) -> Numbers:
        return _handed_out(self._trace.value(self._trace.program.output))

    @property
    def curve(self) -> dict[int, float]:
        """The output by update, along the descent that led here."""
        state = self.computation.state
        return {point.step: point.output for point in state.curve} if state else {}

    def __repr__(self) -> str:
        trace, output = self._trace, self._trace.program.output
        result = f"of shape {output.shape}" if output.shape else f"= {self.output:.6g}"
        return f"<Graph: {trace.names.label(output)} {result}>"

    def _repr_html_(self) -> str:
        return framed(self.export("html"))

    def explain(self, quantity: str, *, digits: int = 3) -> CellExplanation:
        """How a number came about, such as "value:q" or "gradient:W:0:1"."""
        options = CellOptions.read({"quantity": quantity, "digits": digits})
        return explain_cell(self.computation, options, translator_for(self.lang))

    def gradient_check(self, h: float | None = None) -> CheckReport:
        step = ProbeOptions.read(plain({"h": h})).h
        return check_gradients(self._trace, step, translator_for(self.lang))

    @ignore_overflow
    def gradient_sizes(self) -> dict[str, list[float | None]]:
        """The gradient's length along each chain, from its start."""
        return {chain.name: chain.sizes for chain in gradient_sizes(self._trace)}

    def edited(self, quantity: str, value: float) -> "Graph":
        """With one leaf rewritten, as in `g.edited("value:W:0:1", 0.5)`."""
        change = SetCell.read(plain({"quantity": quantity, "value": value}))
        return Graph(edited(self.computation, change), self.lang)

    def with_leaf(self, name: str, values: ArrayLike) -> "Graph":
        """With other numbers for a whole leaf, which may have another shape."""
        return Graph(with_leaf(self.computation, name, np.asarray(plain(values), float)), self.lang)

    def descend(self, steps: int = 1, **settings: Unpack[DescentSettings]) -> "Graph":
        """The graph after that many more updates."""
        computation = self.computation.changed(**plain(dict(settings)))
        done = descend(computation.changed(**plain({"steps": steps})), translator_for(self.lang))
        return Graph(computation.changed(state=done.state), self.lang, done.divergence)

    def landscape(self, steps: int = 100, **settings: Unpack[DescentSettings]) -> Landscape:
        """With two scalar leaves: the output over both, and each optimiser's path."""
        return landscape(self.computation.changed(**plain({"steps": steps, **settings})))

    def export(self, form: ExportForm, **options: object) -> str:
        """The options are `digits`, `inside`, `unfolded` and `step`."""
        require_form(form)
        chosen = GraphExportOptions.read(plain(options))
        return export_graph(form, self.computation, chosen, translator_for(self.lang))


def graph(
    program: str | Experiment,
    *,
    upstream: Any = None,
    lang: Language = "en",
    **settings: Unpack[DescentSettings],
) -> Graph:
    """Of a program's text, which is read and never executed; or of an experiment's next pass."""
    given: dict[str, Any] = {"program": program}
    if isinstance(program, Experiment):
        given = as_graph(program.reread(), "columns", translator_for(lang)).graph.as_dict()
    if hasattr(upstream := plain(upstream), "tolist"):
        upstream = upstream.tolist()
    return Graph(Computation.read(given | plain(dict(settings)) | {"upstream": upstream}), lang)


def graph_example(name: GraphName, *, lang: Language = "en") -> Graph:
    """One of the Graph page's examples."""
    return Graph(example_named(name), lang)


def _handed_out(numbers: Array) -> Numbers:
    return numbers + 0.0 if numbers.ndim else float(numbers) + 0.0

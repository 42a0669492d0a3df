"""Everything that a program can be exported as. The files' names and types are a network's."""

from collections.abc import Callable
from typing import Annotated

from pydantic import Field

from backprop_explorer.effort import spend
from backprop_explorer.engine.arrays import Array, ignore_overflow
from backprop_explorer.exchange.graph_scripts import numpy_script, torch_script
from backprop_explorer.exchange.offline import page_of_a_graph
from backprop_explorer.exchange.solution import Section, latex_solution, markdown_solution
from backprop_explorer.graphs.computation import Computation
from backprop_explorer.graphs.notation.pen import Pen, What
from backprop_explorer.graphs.notation.rules import whole
from backprop_explorer.graphs.options import ViewOptions
from backprop_explorer.graphs.picture import Picture
from backprop_explorer.graphs.program import Node
from backprop_explorer.graphs.report import ITEM_COST
from backprop_explorer.graphs.steps import Timeline
from backprop_explorer.graphs.trace import GraphTrace
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.notation.numbers import latex, latex_matrix

MOST_LINES = 30


class GraphExportOptions(ViewOptions):
    step: Annotated[str, Field(max_length=40)] = "inputs:0"
    """For `html`: the id of the step at which it opens."""


def _sections(trace: GraphTrace, options: ViewOptions, say: Translator) -> list[Section]:
    """Each operation of the group in view, where they are few enough."""
    options = options.model_copy(update={"unfolded": True, "links": False})
    view, pen = options.view_of(trace), Pen(trace)
    spend(3 * ITEM_COST * len(view.items))
    steps = list(Timeline(trace, view, options, say, MOST_LINES).steps())

    def written(what: What, node: Node, numbers: Array) -> str:
        matrix = node.shape and latex_matrix(numbers.reshape(-1, node.shape[-1]), options.digits)
        return f"{whole(pen, what, node)} = {matrix or latex(float(numbers), options.digits)}"

    results: list[list[str]] = [[] for _ in steps]
    picture = Picture(trace, view, steps, say)
    for item in view.items:
        for node, drawn in zip(item.shown, picture.node(item).numbers, strict=True):
            if drawn.value_at is not None and (node.shape or not drawn.value_at):
                results[drawn.value_at].append(written("value", node, trace.value(node)))
            if (
                drawn.gradient_at is not None
                and node.shape
                and trace.program.needs_gradient[node.number]
            ):
                results[drawn.gradient_at].append(written("gradient", node, trace.gradient(node)))
    return [
        Section(
            step.title,
            [
                step.sentence,
                *step.notes,
                *[say("solution.more", count=step.more)] * bool(step.more),
            ],
            step.formula + step.numbers + matrices,
        )
        for step, matrices in zip(steps, results, strict=True)
    ]


WRITERS: dict[str, Callable[[GraphTrace, GraphExportOptions, Translator], str]] = {
    "html": lambda trace, options, say: page_of_a_graph(trace, options, options.step, say),
    "latex": lambda trace, options, say: latex_solution(_sections(trace, options, say), say),
    "markdown": lambda trace, options, say: markdown_solution(_sections(trace, options, say), say),
    "numpy": lambda trace, *_: numpy_script(trace),
    "torch": lambda trace, *_: torch_script(trace),
}


@ignore_overflow
def export_graph(
    form: str, computation: Computation, options: GraphExportOptions, say: Translator
) -> str:
    return WRITERS[form](GraphTrace(computation), options, say)

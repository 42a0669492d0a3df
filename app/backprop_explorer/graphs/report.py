"""A pass through a program, as the API gives it."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field

from backprop_explorer.effort import spend
from backprop_explorer.engine.arrays import ignore_overflow
from backprop_explorer.experiments.limits import MAX_ANSWER_NUMBERS
from backprop_explorer.experiments.serialising import finite_or_null
from backprop_explorer.graphs.computation import Computation
from backprop_explorer.graphs.landscape import has_landscape
from backprop_explorer.graphs.options import ViewOptions
from backprop_explorer.graphs.picture import DrawnEdge, DrawnNode, Picture
from backprop_explorer.graphs.program import Node
from backprop_explorer.graphs.sizes import ChainSizes, gradient_sizes
from backprop_explorer.graphs.steps import GraphStep, Timeline, title_of
from backprop_explorer.graphs.trace import GraphTrace
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.messages.errors import InputError

NUMBER_COST, ITEM_COST = 0.4, 900  # microseconds


class GraphOptions(ViewOptions):
    include: Annotated[list[Literal["values", "picture"]], Field(max_length=2)] = [
        "values",
        "picture",
    ]
    """`values` is the values and gradients by name, and `picture` all that the page draws."""
    partial: bool = False
    """Where a number is not finite, answer with a `fault` and what came before it. Left out, that
    is a refusal."""


@dataclass(frozen=True)
class GraphFault:
    message: str
    code: str
    where: list[str | int]


@dataclass(frozen=True)
class Crumb:
    group: int
    title: str


@dataclass(frozen=True)
class GraphPicture:
    """`trail` is the groups that lead from the whole program to the one in view."""

    trail: list[Crumb]
    can_unfold: bool
    is_unfolded: bool
    nodes: list[DrawnNode]
    edges: list[DrawnEdge]
    timeline: list[GraphStep]
    sizes: list[ChainSizes]
    can_descend: bool
    has_landscape: bool


@dataclass(frozen=True)
class GraphReport:
    """`values` and `gradients` are by top-level name. A gradient that no leaf needs is null where
    it is not finite."""

    output: str
    operations: int
    values: dict[str, Any]
    gradients: dict[str, Any]
    fault: GraphFault | None
    picture: GraphPicture | None


@ignore_overflow
def graph_report(computation: Computation, options: GraphOptions, say: Translator) -> GraphReport:
    program = computation.parsed
    names = program.names if "values" in options.include else {}
    count = sum(node.size for node in names.values())
    if count > MAX_ANSWER_NUMBERS:
        raise InputError(
            "graph_answer_too_large", ("include",), count=count, limit=MAX_ANSWER_NUMBERS
        )
    spend(2 * NUMBER_COST * count)
    trace = GraphTrace(computation)
    if not options.partial:
        trace.require_finite()
    picture = picture_of(trace, options, say) if "picture" in options.include else None
    return report_with(trace, names, picture, say)


def report_with(
    trace: GraphTrace, names: dict[str, Node], picture: GraphPicture | None, say: Translator
) -> GraphReport:
    refusal = trace.fault and trace.fault.refusal
    return GraphReport(
        output=trace.names.label(trace.program.output),
        operations=len(trace.circuit.operations),
        values={n: finite_or_null(trace.value(x)) for n, x in names.items() if trace.has_value(x)},
        gradients={
            n: finite_or_null(trace.gradient(x)) for n, x in names.items() if trace.has_gradient(x)
        },
        fault=GraphFault(refusal.message(say), refusal.code, list(refusal.where))
        if refusal
        else None,
        picture=picture,
    )


def picture_of(trace: GraphTrace, options: ViewOptions, say: Translator) -> GraphPicture:
    view = options.view_of(trace)
    spend(ITEM_COST * len(view.items))
    timeline = list(Timeline(trace, view, options, say).steps())
    picture, group, trail = Picture(trace, view, timeline, say), view.group, []
    while group.parent:
        trail.append(Crumb(group.number, title_of(trace, group)))
        group = group.parent
    return GraphPicture(
        trail=trail[::-1],
        can_unfold=view.can_unfold,
        is_unfolded=view.is_unfolded,
        nodes=[picture.node(item) for item in view.items],
        edges=[picture.edge(edge) for edge in view.edges],
        timeline=timeline,
        sizes=[] if trace.fault else gradient_sizes(trace),
        can_descend=bool(trace.program.leaves) and not trace.fault,
        has_landscape=has_landscape(trace.program) and not trace.fault,
    )

"""Endpoints for a typed program. Its cost shows only as it is read, and is announced there."""

from typing import Annotated

from fastapi import Response

from backprop_explorer.api import costs
from backprop_explorer.api.examples import EXPERIMENT, example, named, text_answer
from backprop_explorer.api.exchange import download
from backprop_explorer.api.routing import Say, api_router
from backprop_explorer.effort import spend
from backprop_explorer.exchange.exports import EXPORTS
from backprop_explorer.exchange.graph_exports import GraphExportOptions, export_graph
from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.experiments.limits import MAX_SLICE_COST
from backprop_explorer.experiments.validation import Model, one_of
from backprop_explorer.graphs.computation import Computation
from backprop_explorer.graphs.descent import Descended, descend
from backprop_explorer.graphs.editing import SetCell, edited
from backprop_explorer.graphs.examples import GraphExample, examples
from backprop_explorer.graphs.explain import (
    CellExplanation,
    CellOptions,
    explain_all_cells,
    explain_cell,
)
from backprop_explorer.graphs.from_network import NetworkAsGraph, as_graph
from backprop_explorer.graphs.landscape import Landscape, landscape
from backprop_explorer.graphs.probing import check_gradients
from backprop_explorer.graphs.report import GraphOptions, GraphReport, graph_report
from backprop_explorer.graphs.trace import GraphTrace
from backprop_explorer.notation.symbols import SampleLayout
from backprop_explorer.notation.verdicts import CheckReport
from backprop_explorer.stepping.options import ProbeOptions

router = api_router("Graphs")

PROGRAM = {"program": "x = -2\ny = 5\nf = (x + y) * x"}


class GraphRequest(GraphOptions, Computation):
    pass


class CellRequest(CellOptions, Computation):
    pass


class GraphCheckRequest(ProbeOptions, Computation):
    pass


class GraphEditRequest(Model):
    graph: Computation
    edit: SetCell


class GraphExportRequest(GraphExportOptions, Computation):
    pass


class AsGraphRequest(Experiment):
    samples_as: SampleLayout = "columns"


@router.post("/graph/trace")
async def trace_a_program(body: Annotated[GraphRequest, example(PROGRAM)], say: Say) -> GraphReport:
    """Each named value and its gradient, and the picture with its steps."""
    return graph_report(body, body, say)


@router.post("/graph/explain")
async def explain_a_cell(
    body: Annotated[CellRequest, example(PROGRAM | {"quantity": "gradient:x"})], say: Say
) -> CellExplanation:
    """How one number came about. For a leaf, also what a nudge does."""
    return explain_cell(body, body, say)


@router.post("/graph/explain/all")
async def explain_all_its_cells(
    body: Annotated[GraphRequest, example(PROGRAM)], say: Say
) -> dict[str, CellExplanation]:
    """The formulas of up to 800 cells, by quantity."""
    return explain_all_cells(GraphTrace(body), body, say)


@router.post("/graph/gradient-check")
async def check_a_program(
    body: Annotated[GraphCheckRequest, example(PROGRAM)], say: Say
) -> CheckReport:
    """Finite differences beside the leaves' gradients."""
    return check_gradients(GraphTrace(body), body.h, say)


@router.post("/graph/edit")
async def edit_a_program(
    body: Annotated[
        GraphEditRequest,
        example({"graph": PROGRAM, "edit": {"quantity": "value:x", "value": "1/4"}}),
    ],
) -> Computation:
    """The program with one number rewritten."""
    return edited(body.graph, body.edit)


@router.post("/graph/descend")
async def descend_a_slice(body: Annotated[Computation, example(PROGRAM)], say: Say) -> Descended:
    """Up to `steps` updates. Send `state` back to go on."""
    return descend(body, say, MAX_SLICE_COST)


@router.post("/graph/landscape")
async def draw_a_landscape(body: Annotated[Computation, example(PROGRAM)]) -> Landscape:
    """The output over two scalar leaves, with each optimiser's path."""
    return landscape(body)


@router.post("/graph/of-network")
async def write_a_network_out(
    body: Annotated[AsGraphRequest, example(EXPERIMENT)], say: Say
) -> NetworkAsGraph:
    """An experiment's next pass, as a program."""
    spend(costs.of_a_pass(body))
    return as_graph(body, body.samples_as, say)


@router.post(
    "/graph/export/{form}", **text_answer(*(export.media_type for export in EXPORTS.values()))
)
async def export_a_program(
    form: Annotated[str, one_of(EXPORTS), named("numpy")],
    body: Annotated[GraphExportRequest, example(PROGRAM)],
    say: Say,
) -> Response:
    """A page that plays the pass, the worked solution, or a script that repeats it."""
    return download(
        export_graph(form, body, body, say), EXPORTS[form].file_name, EXPORTS[form].media_type
    )


@router.get("/graph/examples")
async def list_graph_examples(say: Say) -> list[GraphExample]:
    """Programs to start from."""
    return examples(say)

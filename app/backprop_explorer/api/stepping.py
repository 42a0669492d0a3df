"""Endpoints for one pass: trace it, question it, change it, compare its rules."""

from dataclasses import dataclass
from typing import Annotated

from backprop_explorer.api import costs
from backprop_explorer.api.examples import EXPERIMENT, example, named
from backprop_explorer.api.routing import Say, api_router
from backprop_explorer.effort import spend
from backprop_explorer.experiments import presets
from backprop_explorer.experiments.edits.editing import Edit, Edited, EditOptions, edit
from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.experiments.limits import count_parameters
from backprop_explorer.notation.verdicts import MOST_CHECKED, CheckReport
from backprop_explorer.stepping.check import CheckOptions, gradient_check
from backprop_explorer.stepping.comparison import CompareOptions, Comparison, compare
from backprop_explorer.stepping.explain import ExplainOptions, Explanation, explain, explain_all
from backprop_explorer.stepping.redistribution import (
    RedistributeReport,
    RedistributeRequest,
    redistribution,
)
from backprop_explorer.stepping.report import TraceOptions, TraceReport, report

router = api_router("One pass")

SHARING = {"weights": [[[3, 2], [1, 7]], [[2, 3], [1, 4]]], "error": [0.8, 0.5]}
EDIT = {"action": "set", "quantity": "weights:1:0:0", "value": "1/4"}


class TraceRequest(TraceOptions, Experiment):
    pass


class ExplainRequest(ExplainOptions, Experiment):
    pass


class CompareRequest(CompareOptions, Experiment):
    pass


class CheckRequest(CheckOptions, Experiment):
    pass


class EditRequest(EditOptions):
    experiment: Experiment
    edit: Edit
    trace: TraceOptions | None = None
    """To get the edited experiment's trace in the same answer."""


@dataclass(frozen=True)
class EditedAndTraced(Edited):
    trace: TraceReport | None


@router.post("/trace")
async def trace(body: Annotated[TraceRequest, example(EXPERIMENT)], say: Say) -> TraceReport:
    """One forward, backward and update pass, with every number and the steps that make them."""
    spend(costs.of_a_trace(body, body))
    return report(body, body, say)


@router.post("/redistribute")
async def redistribute(
    body: Annotated[RedistributeRequest, example(SHARING)], say: Say
) -> RedistributeReport:
    """Share an output error back through bare weights."""
    spend(costs.of_a_redistribution(body.weights))
    return redistribution(body, say)


@router.post("/explain")
async def explain_a_number(
    body: Annotated[ExplainRequest, example(EXPERIMENT | {"quantity": "dw:1:0:0"})], say: Say
) -> Explanation:
    """How one number of a trace came about."""
    spend(costs.of_probes(body, 70))
    return explain(body, body, say)


@router.post("/explain/all")
async def explain_all_numbers(
    body: Annotated[TraceRequest, example(EXPERIMENT)], say: Say
) -> dict[str, Explanation]:
    """The formulas of up to 1,500 numbers of a trace, by quantity."""
    spend(costs.of_a_pass(body))
    return explain_all(body, body, say)


@router.post("/gradient-check")
async def check_gradients(
    body: Annotated[CheckRequest, example(EXPERIMENT)], say: Say
) -> CheckReport:
    """Finite differences beside the rule's values."""
    checked = 1 if body.quantity else min(MOST_CHECKED, count_parameters(body.network.sizes))
    spend(costs.of_probes(body, body.probes_each * checked))
    return gradient_check(body, body, say)


@router.post("/compare")
async def compare_rules(
    body: Annotated[CompareRequest, example(EXPERIMENT)], say: Say
) -> Comparison:
    """All four backward rules on one network."""
    spend(costs.of_a_comparison(body))
    return compare(body, body, say)


@router.post("/edit")
async def edit_an_experiment(
    body: Annotated[EditRequest, example({"experiment": EXPERIMENT, "edit": EDIT})], say: Say
) -> EditedAndTraced:
    """The experiment after one change."""
    spend(costs.of_an_edit(body.experiment, body.edit))
    edited, traced = edit(body.experiment, body.edit, body, say), None
    if body.trace:
        spend(costs.of_a_trace(edited.experiment, body.trace))
        traced = report(edited.experiment, body.trace, say)
    return EditedAndTraced(edited.experiment, edited.notes, traced)


@router.get("/presets")
async def list_presets(say: Say) -> list[presets.Preset]:
    """Experiments to start from."""
    return [presets.preset(name, say) for name in presets.ENTRIES]


@router.get("/presets/{name}")
async def get_preset(name: Annotated[str, named("mazur")], say: Say) -> presets.Preset:
    return presets.preset(name, say)

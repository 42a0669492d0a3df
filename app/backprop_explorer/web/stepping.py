"""Endpoints for one pass: trace it, question it, change it, compare its rules."""

from typing import Annotated

from backprop_explorer.teaching import presets
from backprop_explorer.teaching.comparison import CompareRequest, Comparison, compare
from backprop_explorer.teaching.edit import Edited, EditRequest, edit
from backprop_explorer.teaching.explain import ExplainRequest, Explanation, explain
from backprop_explorer.teaching.explain.check import CheckReport, CheckRequest, gradient_check
from backprop_explorer.teaching.redistribution import (
    RedistributeReport,
    RedistributeRequest,
    redistribution,
)
from backprop_explorer.teaching.report import TraceReport, TraceRequest, report
from backprop_explorer.web.examples import EXPERIMENT, example, named
from backprop_explorer.web.routing import Say, api_router

router = api_router("One pass")

SHARING = {"weights": [[[3, 2], [1, 7]], [[2, 3], [1, 4]]], "error": [0.8, 0.5]}
EDIT = {"action": "set", "quantity": "weights:1:0:0", "value": "1/4"}


@router.post("/trace")
async def trace(body: Annotated[TraceRequest, example(EXPERIMENT)], say: Say) -> TraceReport:
    """One forward, backward and update pass, with every number and the steps that make them."""
    return report(body, say)


@router.post("/redistribute")
async def redistribute(
    body: Annotated[RedistributeRequest, example(SHARING)], say: Say
) -> RedistributeReport:
    """Share an output error back through bare weights."""
    return redistribution(body, say)


@router.post("/explain")
async def explain_a_number(
    body: Annotated[ExplainRequest, example(EXPERIMENT | {"quantity": "dw:1:0:0"})], say: Say
) -> Explanation:
    """How one number of a trace came about."""
    return explain(body, say)


@router.post("/gradient-check")
async def check_gradients(
    body: Annotated[CheckRequest, example(EXPERIMENT)], say: Say
) -> CheckReport:
    """Finite differences beside the rule's values."""
    return gradient_check(body, say)


@router.post("/compare")
async def compare_rules(
    body: Annotated[CompareRequest, example(EXPERIMENT)], say: Say
) -> Comparison:
    """All four backward rules on one network."""
    return compare(body, say)


@router.post("/edit")
async def edit_an_experiment(
    body: Annotated[EditRequest, example({"experiment": EXPERIMENT, "edit": EDIT})], say: Say
) -> Edited:
    """The experiment after one change."""
    return edit(body, say)


@router.get("/presets")
async def list_presets(say: Say) -> list[presets.Preset]:
    """Experiments to start from."""
    return [presets.preset(name, say) for name in presets.ENTRIES]


@router.get("/presets/{name}")
async def get_preset(name: Annotated[str, named("mazur")], say: Say) -> presets.Preset:
    return presets.preset(name, say)

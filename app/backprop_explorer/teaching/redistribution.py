"""An output error shared back through bare weights."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from backprop_explorer.engine.comparison import total
from backprop_explorer.engine.rules import RULES
from backprop_explorer.engine.trace import redistribute
from backprop_explorer.limits import check_answer, check_network, count_parameters
from backprop_explorer.messages import InputError, Voice
from backprop_explorer.teaching.experiment import RuleName
from backprop_explorer.teaching.experiment.networks import sizes_of
from backprop_explorer.teaching.findings import Finding, findings_of
from backprop_explorer.teaching.listing import Rows, listed
from backprop_explorer.teaching.validation import Matrix, Model, Vector


class RedistributeRequest(Model):
    weights: Annotated[list[Matrix], Field(min_length=1, fail_fast=True)]
    """First layer first."""
    error: Vector
    """One for each output unit."""
    rule: RuleName = "ratio"
    """Any but `gradient`, which needs activations."""


@dataclass(frozen=True)
class ReceivingLayer:
    error: list[float]
    total: float


@dataclass(frozen=True)
class SharingLayer(ReceivingLayer):
    shares: Rows
    flows: Rows
    findings: list[Finding]


@dataclass(frozen=True)
class RedistributeReport:
    rule: str
    layers: list[SharingLayer | ReceivingLayer]


def redistribution(request: RedistributeRequest, say: Voice) -> RedistributeReport:
    rule, sizes = RULES[request.rule], sizes_of(request.weights, ("weights",))
    if rule.carries_dz:
        raise InputError("rule_needs_activations", ("rule",))
    if len(request.error) != sizes[-1]:
        raise InputError("error_count", ("error",), found=len(request.error), units=sizes[-1])
    check_network(sizes)
    check_answer(2 * count_parameters(sizes))

    weights = [np.array(W, dtype=float) for W in request.weights]
    shared = redistribute(weights, np.array(request.error, dtype=float), rule)
    layers = [
        SharingLayer(
            error=listed(shared.error[l]),
            total=total(shared.error[l]),
            shares=listed(shared.shares[l]),
            flows=listed(shared.flows[l]),
            findings=findings_of(W, rule, l, len(weights), say),
        )
        for l, W in enumerate(weights, 1)
    ]
    inputs = ReceivingLayer(listed(shared.error[0]), total(shared.error[0]))
    return RedistributeReport(rule.name, [inputs, *layers])

"""An output error shared back through bare weights."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from backprop_explorer.engine.comparison import total
from backprop_explorer.engine.rules import RULES
from backprop_explorer.engine.trace import redistribute
from backprop_explorer.experiments.experiment import RuleName, refusing_overflow
from backprop_explorer.experiments.limits import check_answer, check_network, count_parameters
from backprop_explorer.experiments.networks import sizes_of
from backprop_explorer.experiments.serialising import JsonMatrix, to_json
from backprop_explorer.experiments.validation import Matrix, Model, Vector
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.messages.errors import InputError
from backprop_explorer.stepping.findings import Finding, findings_of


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
    shares: JsonMatrix
    flows: JsonMatrix
    findings: list[Finding]


@dataclass(frozen=True, repr=False)
class RedistributeReport:
    rule: str
    layers: list[SharingLayer | ReceivingLayer]

    def __repr__(self) -> str:
        errors = (np.array2string(np.array(x.error), precision=4, threshold=8) for x in self.layers)
        return f"<Errors under {self.rule}, from the inputs on: {', '.join(errors)}>"


def redistribution(request: RedistributeRequest, say: Translator) -> RedistributeReport:
    rule, sizes = RULES[request.rule], sizes_of(request.weights, ("weights",))
    if rule.carries_dz:
        raise InputError("rule_needs_activations", ("rule",))
    if len(request.error) != sizes[-1]:
        raise InputError("error_count", ("error",), found=len(request.error), units=sizes[-1])
    check_network(sizes)
    check_answer(2 * count_parameters(sizes))

    weights = request.weights
    with refusing_overflow():
        shared = redistribute(request.weights, request.error, rule)
    layers = [
        SharingLayer(
            error=to_json(shared.error[l]),
            total=total(shared.error[l]),
            shares=to_json(shared.shares[l]),
            flows=to_json(shared.flows[l]),
            findings=findings_of(W, rule, l, len(weights), say),
        )
        for l, W in enumerate(weights, 1)
    ]
    inputs = ReceivingLayer(to_json(shared.error[0]), total(shared.error[0]))
    return RedistributeReport(rule.name, [inputs, *layers])

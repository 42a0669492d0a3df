"""The four rules on one network, each measured against the true gradient."""

from dataclasses import dataclass, replace

import numpy as np

from backprop_explorer.engine.arrays import Array, quietly
from backprop_explorer.engine.comparison import angle, length, total, wrong_signs
from backprop_explorer.engine.network import Network
from backprop_explorer.engine.rules import RULES
from backprop_explorer.engine.trace import Trace
from backprop_explorer.limits import check_answer
from backprop_explorer.messages import InputError, Voice
from backprop_explorer.teaching.findings import Finding, findings_of
from backprop_explorer.teaching.formulas.derivations import worked
from backprop_explorer.teaching.formulas.equations import matrix_equations, unit_rule
from backprop_explorer.teaching.formulas.pens import Pen
from backprop_explorer.teaching.formulas.quantities import Q
from backprop_explorer.teaching.listing import listed
from backprop_explorer.teaching.names import unit_name
from backprop_explorer.teaching.report import FormulaRequest
from backprop_explorer.teaching.validation import Index

PATH = ("ratio", "transpose", "gradient")  # each differs from the one before by one change


class CompareRequest(FormulaRequest):
    layer: Index | None = None
    """The layer of the unit that `path` follows. The last before the output when left out."""
    unit: Index = 0


@dataclass(frozen=True)
class ComparedLayer:
    """Errors are the chosen sample's. `angle` is in degrees, and null where an update is zero."""

    error: list[float]
    total: float
    wrong_signs: list[int]
    angle: float | None
    size_ratio: float | None


@dataclass(frozen=True)
class ComparedRule:
    """A rule whose numbers overflow has a `refusal` and no layers."""

    rule: str
    layers: list[ComparedLayer]
    angle: float | None
    loss_after: float | None
    findings: list[Finding]
    refusal: str | None


@dataclass(frozen=True)
class PathStep:
    rule: str
    change: str
    formula: str
    matrices: str
    numbers: str
    error: float


@dataclass(frozen=True)
class Comparison:
    sizes: list[int]
    samples: int
    loss: float
    rules: list[ComparedRule]
    layer: int
    unit: int
    unit_name: str
    path: list[PathStep]


@quietly
def compare(request: CompareRequest, say: Voice) -> Comparison:
    sizes, s = request.network.sizes, request.chosen_sample()
    l = len(sizes) - 2 if request.layer is None else request.layer
    if l > len(sizes) - 2:
        raise InputError("no_such_layer", ("layer",), found=l, first=0, last=len(sizes) - 2)
    if request.unit >= sizes[l]:
        raise InputError("no_such_index", ("unit",), found=request.unit, count=sizes[l])
    check_answer(len(RULES) * sum(sizes))

    true = request.model_copy(update={"rule": "gradient"}).traced()
    rules, path = [], []
    for name, rule in RULES.items():
        try:
            trace = true if rule.carries_dz else true.under(replace(true.method, rule=rule))
        except InputError as overflow:
            rules.append(ComparedRule(name, [], None, None, [], overflow.message(say)))
            continue
        rules.append(_compared(trace, true, s, say))
        if name in PATH:
            path.append(_path_step(Pen(trace, request.digits), l, request.unit, s, say))
    followed = unit_name(say, l, request.unit, true.network.depth)
    return Comparison(sizes, true.samples, true.before.loss, rules, l, request.unit, followed, path)


def _compared(trace: Trace, true: Trace, s: int, say: Voice) -> ComparedRule:
    def trained(gradient: Network) -> Network:
        keep = 1 if trace.method.train_biases else gradient.is_weight
        return gradient.holding(gradient.parameters * keep)

    own, best = trained(trace.gradient), trained(true.gradient)

    def layer(l: int) -> ComparedLayer:
        error, wrong = trace.error[l][:, s], wrong_signs(trace.error[l][:, s], true.error[l][:, s])
        against = _against(own.Wb[l].ravel(), best.Wb[l].ravel()) if l else (None, None)
        return ComparedLayer(listed(error), total(error), wrong, *against)

    rule, depth = trace.method.rule, trace.network.depth
    return ComparedRule(
        rule=rule.name,
        layers=[layer(l) for l in range(depth + 1)],
        angle=angle(own.parameters, best.parameters),
        loss_after=trace.after.loss,
        findings=[
            f for l, W in trace.network.W.items() for f in findings_of(W, rule, l, depth, say)
        ],
        refusal=None,
    )


def _against(own: Array, best: Array) -> tuple[float | None, float | None]:
    ratio = np.divide(length(own), length(best))
    return angle(own, best), float(ratio) if np.isfinite(ratio) else None


def _path_step(pen: Pen, l: int, j: int, s: int, say: Voice) -> PathStep:
    trace, rule = pen.trace, pen.trace.method.rule.name
    left, _, right = unit_rule(trace, "gather", l + 1)[0].split(" = ")
    return PathStep(
        rule=rule,
        change=say(f"path.{rule}"),
        formula=f"{left} = {right}",
        matrices=matrix_equations(trace, "gather", l + 1)[0].formula,
        numbers=worked(pen, Q("error", l, j, s)),
        error=float(trace.error[l][j, s]),
    )

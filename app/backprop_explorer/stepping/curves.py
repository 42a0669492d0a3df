"""The small plots beside a step or an explanation."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from backprop_explorer.engine.gradient_check import Parameter, Probe
from backprop_explorer.engine.rules import GRADIENT
from backprop_explorer.engine.trace import Trace
from backprop_explorer.experiments.experiment import refusing_overflow
from backprop_explorer.experiments.limits import MAX_PROBING_COST, pass_cost
from backprop_explorer.experiments.serialising import to_json

POINTS = 61


@dataclass(frozen=True)
class LossCurve:
    """The loss as one parameter moves and the others stay. `slope` is the true derivative under
    every rule; `new_loss` is the loss if this parameter alone took its step."""

    values: list[float]
    losses: list[float]
    value: float
    loss: float
    slope: float
    new_value: float
    new_loss: float


@dataclass(frozen=True)
class CurvePoint:
    z: float
    a: float
    slope: float


@dataclass(frozen=True)
class ActivationCurve(CurvePoint):
    """For softmax, the other units' z stay as they are. `others` are more units on it."""

    activation: str
    zs: list[float]
    activations: list[float]
    others: list[CurvePoint]


def affordable_probes(trace: Trace) -> int:
    """How many forward passes take about half a second."""
    names = [g.name for g in trace.network.activations]
    return int(MAX_PROBING_COST / pass_cost(trace.network.sizes, names, trace.samples))


def loss_curve(trace: Trace, parameter: Parameter) -> LossCurve | None:
    l, k, p = parameter
    old, new = (float(f.network.Wb[l][k, p]) for f in (trace.before, trace.after))
    reach = max(min(1.0, 40 * abs(new - old)) or 1.0, 2.5 * abs(new - old), abs(old) / 4, 0.25)
    values = old + np.linspace(-reach, reach, max(5, min(POINTS, affordable_probes(trace))))
    losses = Probe(trace).losses_along(parameter, [*values, new])
    if not np.isfinite(losses).all():
        return None
    with refusing_overflow():
        true = (
            trace if trace.is_gradient(l) else trace.under(replace(trace.settings, rule=GRADIENT))
        )
    slope = float(true.gradient.Wb[l][k, p])
    return LossCurve(
        to_json(values), to_json(losses[:-1]), old, trace.before.loss, slope, new, losses[-1]
    )


def activation_curve(
    trace: Trace, l: int, k: int, s: int, others: Sequence[int] = ()
) -> ActivationCurve:
    g, column = trace.network.g[l], trace.before.z[l][:, [s]]
    zs = np.linspace(-1, 1, POINTS) * max(4, 1.25 * np.abs(column[[k, *others]]).max())
    Z = np.repeat(column, POINTS, axis=1)
    Z[k] = zs
    fields = trace.before.z, trace.before.a, trace.slope
    own, *more = (CurvePoint(*(float(v[l][unit, s]) for v in fields)) for unit in (k, *others))
    return ActivationCurve(
        own.z, own.a, own.slope, g.name, to_json(zs), to_json(g.at(Z).A[k]), more
    )

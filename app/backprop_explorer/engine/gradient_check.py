"""The loss as a function of one parameter, and finite differences beside a rule's values."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from backprop_explorer.engine.arrays import Array, ignore_overflow
from backprop_explorer.engine.operations.losses import reduced
from backprop_explorer.engine.propagation import Pass
from backprop_explorer.engine.trace import Trace

Parameter = tuple[int, int, int]  # layer, and row and column in [W b]
Verdict = Literal["agrees", "differs", "kink", "coarse", "unmeasurable"]

PROBE = 1e-5
TOLERANCE = 1e-5
ROUNDING = 16 * float(np.finfo(float).eps)


@dataclass(frozen=True)
class Difference:
    value: float  # the rule's
    finite_difference: float
    h: float
    loss_above: float
    loss_below: float
    verdict: Verdict


class Probe:
    """Moves one parameter of a traced network at a time."""

    def __init__(self, trace: Trace) -> None:
        self.trace, self.network = trace, trace.network.copy()
        self.run = Pass(self.network, trace.samples, trace.settings.loss)
        self.kinked = [l for l, g in self.network.g.items() if g.has_kink]

    @ignore_overflow
    def loss_at(self, parameter: Parameter, value: float) -> float:
        l, k, j = parameter
        self.network.Wb[l][k, j] = value
        self.run.forward(self.trace.before.a[0])
        self.network.Wb[l][k, j] = self.trace.network.Wb[l][k, j]
        return float(reduced(self.run.losses(self.trace.targets), self.trace.settings.reduction))

    def losses_along(self, parameter: Parameter, values: Iterable[float]) -> Array:
        return np.array([self.loss_at(parameter, value) for value in values])

    def check(self, parameter: Parameter, h: float | None = None) -> Difference:
        """With the step h or, left out, one that suits the parameter."""
        l, k, j = parameter
        # Scale the probe so that it moves z by about the same, however large the input is.
        inputs, w = self.trace.before.a[l - 1][j : j + 1], float(self.network.Wb[l][k, j])
        suited = max(PROBE / float(np.abs(inputs).max(initial=1)), abs(w) * 1e-12)
        best = self._difference(parameter, suited)
        if h is None:
            return best
        chosen = self._difference(parameter, h)
        if chosen.verdict in ("agrees", "kink"):
            return chosen
        # Where a better step agrees, the fault is the chosen step's and not the rule's.
        of_step: Verdict = "coarse" if h > suited else "unmeasurable"
        return replace(chosen, verdict=of_step if best.verdict == "agrees" else best.verdict)

    def _difference(self, parameter: Parameter, h: float) -> Difference:
        l, k, j = parameter
        w, value = (float(n.Wb[l][k, j]) for n in (self.trace.network, self.trace.gradient))
        return difference(value, h, lambda nudge: self.loss_at(parameter, w + nudge), self._flipped)

    def _flipped(self) -> bool:
        z = self.trace.before.z
        return any(((self.run.Z[l] > 0) != (z[l] > 0)).any() for l in self.kinked)


def difference(
    value: float, h: float, loss_at: Callable[[float], float], crossed_kink: Callable[[], bool]
) -> Difference:
    """`loss_at` takes a nudge, and `crossed_kink` speaks of the latest one."""
    (above, kink_above), (below, kink_below) = ((loss_at(n), crossed_kink()) for n in (h, -h))
    measured = (above - below) / (2 * h)
    if not np.isfinite(measured):
        return Difference(value, 0, h, 0, 0, "unmeasurable")

    scale, gap = max(abs(value), abs(measured)), abs(value - measured)
    noise = ROUNDING * max(abs(above), abs(below), 1e-3) / h
    verdict: Verdict = "differs"
    if kink_above or kink_below:
        verdict = "kink"
    elif gap <= TOLERANCE * scale + min(noise, 1e-9):
        verdict = "agrees"
    # How far the difference moves with a probe twice as wide is a bound on its own error.
    elif gap <= noise + abs((loss_at(2 * h) - loss_at(-2 * h)) / (4 * h) - measured):
        verdict = "unmeasurable"
    return Difference(value, measured, h, above, below, verdict)

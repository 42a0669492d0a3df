"""Descent on a program's leaves, with the optimisers that train networks. However a run is cut
into slices, it gives the same bits."""

from dataclasses import dataclass
from math import inf, isfinite

import numpy as np

from backprop_explorer.effort import spend
from backprop_explorer.engine.arrays import Array, ignore_overflow
from backprop_explorer.engine.optimizers import OPTIMIZERS
from backprop_explorer.experiments.state import packed
from backprop_explorer.graphs.computation import (
    CURVE_POINTS,
    Computation,
    DescentState,
    Point,
    finite_state,
)
from backprop_explorer.graphs.trace import GraphTrace
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.messages.errors import InputError


class Descent:
    """`output` and the circuit's gradient are always those of its present leaves."""

    def __init__(self, computation: Computation) -> None:
        self.circuit, self.optimizer = computation.circuit(), OPTIMIZERS[computation.optimizer]
        self.rate, self.beta = np.array(computation.learning_rate), computation.momentum
        self.updates, shape = 0, (len(self.optimizer.moments), len(self.circuit.parameters))
        self.moments = list(np.zeros(shape))
        if (state := computation.state) and state.optimizer == self.optimizer.name:
            self.updates, self.moments = (
                state.updates,
                list(finite_state(state.moments, shape).copy()),
            )
        self.is_finite = self._measure()

    def _measure(self) -> bool:
        self.output = self.circuit.forward()
        self.circuit.graph.backward()
        gradient, leaves = self.circuit.gradient, self.circuit.parameters
        return isfinite(self.output + gradient.dot(gradient) + leaves.dot(leaves))

    def update(self) -> Array:
        """Moves the leaves against their gradient, and says by how much."""
        self.updates += 1
        direction = self.optimizer.direction(
            self.circuit.gradient, self.moments, self.updates, self.beta
        )
        move: Array = self.rate * direction
        self.circuit.parameters -= move
        self.is_finite = self._measure()
        return move


@dataclass(frozen=True)
class Descended:
    """`divergence` says why it stopped early, at the last step whose numbers were finite."""

    state: DescentState
    output: float
    steps_done: int
    divergence: str | None


def update_cost(computation: Computation) -> float:
    leaves = sum(leaf.size for leaf in computation.parsed.leaves)
    return 10 + computation.parsed.cost + 0.02 * leaves


@ignore_overflow
def descend(computation: Computation, say: Translator, budget: float = inf) -> Descended:
    """For the computation's `steps`, or as many as `budget` microseconds allow."""
    if not computation.parsed.leaves:
        raise InputError("nothing_to_descend", ("program",))
    each = update_cost(computation)
    steps = int(min(computation.steps, max(1, budget / each)))
    spend((steps + 3) * each)
    descent, before = Descent(computation), computation.state
    if not descent.is_finite:
        GraphTrace(computation).require_finite()
        raise InputError("too_steep_to_descend", ("program",))
    first = before.step if before else 0
    if max(first, descent.updates) + steps > 10**15:
        raise InputError("foreign_descent", ("state",))
    stride = 1 << ((first + steps) // CURVE_POINTS).bit_length()
    curve = [p for p in (before.curve if before else []) if p.step < first and p.step % stride == 0]
    for step in range(first, first + steps):
        if step % stride == 0:
            curve.append(Point(step=step, output=descent.output))
        descent.update()
        if not descent.is_finite:
            sound = descend(computation.changed(steps=step - first), say)
            return Descended(**vars(sound) | {"divergence": say("graph.diverged", step=step + 1)})
    state = DescentState(
        step=first + steps,
        leaves=packed(descent.circuit.parameters),
        optimizer=computation.optimizer,
        updates=descent.updates,
        moments=[packed(moment) for moment in descent.moments],
        curve=[*curve[-CURVE_POINTS:], Point(step=first + steps, output=descent.output)],
    )
    return Descended(state, descent.output, steps, None)

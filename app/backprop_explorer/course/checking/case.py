"""A learner's work under one reading of it, beside the engine's pass on the same numbers."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np

from backprop_explorer.course.checking.names import Place
from backprop_explorer.course.checking.precision import (
    Precision,
    decimals_of,
    roundings_of,
    usual_decimals,
)
from backprop_explorer.course.wrong_parts import with_backward
from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.network import Network
from backprop_explorer.engine.operations.activations import Activation
from backprop_explorer.engine.operations.losses import Loss
from backprop_explorer.engine.propagation import Pass
from backprop_explorer.engine.randomness import seeded


@dataclass(frozen=True)
class Convention:
    """Another way to be right. dW and db are `factor` × our sum over the samples, and dZ and dA are
    `unit` × ours. `at_kink` is the share of a unit's slope that is kept where z is 0."""

    factor: float
    unit: float = 1
    at_kink: float = 0
    names: tuple[str, ...] = ()

    def scale_of(self, place: Place) -> float:
        return self.factor if place.what in ("dw", "db") else self.unit


@dataclass(frozen=True)
class Case:
    network: Network
    X: Array
    Y: Array
    loss: type[Loss]
    l2: float
    weight: float  # of each sample in the loss that was named
    observed: dict[Place, Array]

    @property
    def m(self) -> int:
        return int(self.X.shape[1])

    @cached_property
    def run(self) -> Pass:
        return _pass(self.network, self.X, self.Y, self.loss)

    def conventions(self, *, is_strict: bool) -> Iterator[Convention]:
        """Strictly, the loss is the one that was named, with its mean or its sum."""
        outputs, m = len(self.Y), self.m
        sizes = {"half_squared_error": 1, "squared_error": 2, "mean_squared_error": 2 / outputs}
        if own := sizes.get(self.loss.name):
            losses = {size / own: name for name, size in reversed(sizes.items())}
        else:
            losses = {1 / outputs: "mean_of_outputs"} if self.loss.output == "sigmoid" else {}
        reductions = {1.0: "sum", 1 / m: "mean"}
        if is_strict:
            losses, reductions = {}, {}
        has_kink = any(g.has_kink and (self.run.Z[l] == 0).any() for l, g in self.network.g.items())
        has_units = any(place.what in ("dz", "da") for place in self.observed)
        for (size, loss), (weight, reduction), at_kink in product(
            (losses | {1.0: ""}).items(),
            (reductions | {self.weight: ""}).items(),
            (0, 1, 0.5) if has_kink else (0,),
        ):
            names = tuple(filter(None, (loss, reduction, "kink" * bool(at_kink))))
            yield Convention(size * weight, size, at_kink, names)
            if has_units and weight != 1:
                yield Convention(size * weight, size * weight, at_kink, (*names, "early_mean"))

    def activation(self, l: int, convention: Convention) -> type[Activation]:
        g = self.network.g[l]
        if not (g.has_kink and convention.at_kink):
            return g

        def backward(op: Activation) -> None:
            g.backward(op)
            op.dZ[...] += (op.Z == 0) * convention.at_kink * (op.dA - op.dZ)

        return with_backward(g, backward)

    def right(self, convention: Convention) -> dict[Place, Array]:
        """What each observed array should be."""
        run = self.run
        if convention.at_kink:
            activations = tuple(self.activation(l, convention) for l in self.network.layers)
            run = _pass(replace(self.network, activations=activations), self.X, self.Y, self.loss)
        return {
            place: convention.scale_of(place) * self._of(run, place) + self.penalty(place)
            for place in self.observed
        }

    def penalty(self, place: Place) -> Array | float:
        return self.l2 * self.network.W[place.layer] if place.what == "dw" and self.l2 else 0.0

    def _of(self, run: Pass, place: Place) -> Array:
        what, l = place
        if what == "da":
            return (
                self.loss.da(run.Z[l], run.A[l], self.Y) if l == self.network.depth else run.dA[l]
            )
        return {"dz": run.dZ[l], "dw": run.gradient.W[l], "db": run.gradient.b[l][:, None]}[what]

    @cached_property
    def _term_sizes(self) -> dict[Place, float]:
        """A bound on the terms behind each array, from which rounding is left where they cancel."""
        run, sizes = self.run, {}
        bound = np.abs(run.outputs) + np.abs(self.Y)
        for l in reversed(self.network.layers):
            sizes[Place("da", l)] = sizes[Place("dz", l)] = float(bound.max())
            sizes[Place("db", l)] = float(bound.sum(1).max())
            sizes[Place("dw", l)] = float((bound @ np.abs(run.A[l - 1]).T).max())
            bound = np.sqrt(np.square(self.network.W[l]).T @ np.square(bound))
        return sizes | {Place("da", 0): float(bound.max())}

    @cached_property
    def _input_rounding(self) -> dict[Place, float]:
        """How far each array moves with the digits that a printout of the given numbers dropped."""
        network, random = self.network, seeded(0)
        # Given numbers with fewer decimals than the gradients were typed, and are exact.
        printed = max(2, usual_decimals([*self.observed.values()]))

        def dropped(values: Array) -> Array:
            decimals = decimals_of(values) or 0
            half = 0.5 * 10.0**-decimals * (decimals >= printed)
            return np.asarray(half * random.choice([-1.0, 1.0], values.shape))

        moves = dict.fromkeys(self.observed, 0.0)
        is_printed = any((decimals_of(x) or 0) >= printed for x in (network.parameters, self.X))
        for _ in range(8 * is_printed):
            near = network.with_parameters(network.parameters + dropped(network.parameters))
            run = _pass(near, self.X + dropped(self.X), self.Y + dropped(self.Y), self.loss)
            for place in moves:
                moves[place] = max(
                    moves[place], np.abs(self._of(run, place) - self._of(self.run, place)).max()
                )
        return {place: 2 * move for place, move in moves.items()}

    @cached_property
    def _roundings(self) -> dict[Place, float]:
        return dict(zip(self.observed, roundings_of([*self.observed.values()]), strict=True))

    @property
    def is_rounded(self) -> bool:
        return any(self._roundings.values())

    def tolerance(self, place: Place, convention: Convention, precision: Precision) -> float:
        noise = precision.epsilon * self._term_sizes[place]
        noise += self._input_rounding[place] if self.is_rounded else 0
        theirs = np.abs(self.observed[place])
        size = float(theirs.max(initial=0, where=np.isfinite(theirs)))
        return (
            precision.relative * size
            + abs(convention.scale_of(place)) * noise
            + self._roundings[place]
        )


def _pass(network: Network, X: Array, Y: Array, loss: type[Loss]) -> Pass:
    run = Pass(network, X.shape[1], loss, reduction="sum", to_inputs=True)
    run.forward(X)
    run.backward(Y)
    return run


def agree(theirs: Array, ours: Array, tolerance: float) -> bool:
    return theirs.shape == ours.shape and bool((np.abs(theirs - ours) <= tolerance).all())

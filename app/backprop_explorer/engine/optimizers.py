"""Each optimiser turns the gradient g into the direction that the update subtracts.

`direction(g, moments, t)` also updates the optimiser's running moments in place; t counts
updates from 1. The conventions are PyTorch's.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from backprop_explorer.engine.arrays import Array

MOMENTUM = 0.9
BETA_1, BETA_2, EPSILON = 0.9, 0.999, 1e-8


@dataclass(frozen=True, slots=True)
class Optimizer:
    name: str
    direction: Callable[[Array, Sequence[Array], int], Array]
    formula: str  # the direction in LaTeX, in terms of $g, $t and the new moments
    moments: dict[str, str] = field(default_factory=dict)  # each one's formula, from its $old value


def descent(g: Array, moments: Sequence[Array], t: int) -> Array:
    return g


def momentum(g: Array, moments: Sequence[Array], t: int) -> Array:
    (v,) = moments
    v *= MOMENTUM
    v += g
    return v


def adam(g: Array, moments: Sequence[Array], t: int) -> Array:
    m, v = moments
    m += (1 - BETA_1) * (g - m)
    v += (1 - BETA_2) * (g * g - v)
    direction: Array = (m / (1 - BETA_1**t)) / (np.sqrt(v / (1 - BETA_2**t)) + EPSILON)
    return direction


OPTIMIZERS = {
    optimizer.name: optimizer
    for optimizer in (
        Optimizer("sgd", descent, "$g"),
        Optimizer("momentum", momentum, "$v", {"v": r"0.9 \times $old + $g"}),
        Optimizer(
            "adam",
            adam,
            r"\frac{$m / (1 - 0.9^{$t})}{\sqrt{$v / (1 - 0.999^{$t})} + 10^{-8}}",
            {
                "m": r"0.9 \times $old + 0.1 \times $g",
                "v": r"0.999 \times $old + 0.001 \times {$g}^2",
            },
        ),
    )
}

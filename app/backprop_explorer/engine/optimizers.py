"""Each optimiser turns the gradient g into the direction that the update subtracts.

`direction(g, moments, t, beta)` also updates the optimiser's running moments in place; t counts
updates from 1, and beta is the momentum. The conventions are PyTorch's.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from backprop_explorer.engine.arrays import Array

BETA_1, BETA_2, EPSILON = 0.9, 0.999, 1e-8


@dataclass(frozen=True, slots=True)
class Optimizer:
    name: str
    direction: Callable[[Array, Sequence[Array], int, float], Array]
    moments: tuple[str, ...] = ()  # their letters


def descent(g: Array, moments: Sequence[Array], t: int, beta: float) -> Array:
    return g


def momentum(g: Array, moments: Sequence[Array], t: int, beta: float) -> Array:
    (v,) = moments
    v *= beta
    v += g
    return v


def adam(g: Array, moments: Sequence[Array], t: int, beta: float) -> Array:
    m, v = moments
    m += (1 - BETA_1) * (g - m)
    v += (1 - BETA_2) * (g * g - v)
    return adam_direction(m, v, t)


def adam_direction(m: Array, v: Array, t: int) -> Array:
    direction: Array = (m / (1 - BETA_1**t)) / (np.sqrt(v / (1 - BETA_2**t)) + EPSILON)
    return direction


OPTIMIZERS = {
    optimizer.name: optimizer
    for optimizer in (
        Optimizer("sgd", descent),
        Optimizer("momentum", momentum, ("v",)),
        Optimizer("adam", adam, ("m", "v")),
    )
}

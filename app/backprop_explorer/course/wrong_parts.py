"""The wrong parts that learners put into a backward pass. Practice swaps them into the engine for
a whole pass, and a check of a learner's gradients tries them layer by layer."""

from collections.abc import Callable
from typing import Any

import numpy as np

from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.operations.activations import Activation, Identity


def with_backward(g: type[Activation], backward: Callable[[Any], None]) -> type[Activation]:
    return type(g.__name__, (g,), {"backward": backward})


def without_slope(g: type[Activation]) -> type[Activation]:
    return with_backward(g, Identity.backward)


def with_slope_at_a(g: type[Activation]) -> type[Activation]:
    def backward(self: Activation) -> None:
        self.dZ[...] = self.dA * g.slope(self.A)

    return with_backward(g, backward)


def flipped(W: Array) -> Array:
    """Only a square matrix can lose its transpose unnoticed."""
    return W.T if W.shape[0] == W.shape[1] else W


def edge_to_one_unit(W: Array, unit: int = 0) -> Array:
    return np.asarray(W * (np.arange(len(W)) == unit)[:, None])


def edge_straight_across(W: Array) -> Array:
    return np.asarray(W * (np.eye(*W.shape) if len(W) > 1 else 1))

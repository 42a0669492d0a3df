"""Each loss beside the output layer's dZ, which is its true derivative under every rule.

`per_sample(Z, A, Y)` gives one loss for each column.
`backward(g, miss, Z, A, dZ)` writes dZ, given the output activation g and miss = A − Y.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from backprop_explorer.engine.activations import Activation
from backprop_explorer.engine.arrays import UNITS, Array


@dataclass(frozen=True, slots=True)
class Loss:
    name: str
    per_sample: Callable[[Array, Array, Array], Array]
    backward: Callable[[Activation, Array, Array, Array, Array], None]
    # In LaTeX, a sample's loss is `factor` times the sum of a `term` for each of the $n outputs.
    factor: str
    term: str
    far_term: str = ""  # the term from z, for where a shows as 0 or 1
    slope_factor: str = ""  # ∂L/∂a over a − y, where that is not 1
    output: str | None = None  # the activation that the output layer must have


def half_squared_error(Z: Array, A: Array, Y: Array) -> Array:
    losses: Array = np.square(Y - A).sum(UNITS) / 2
    return losses


def half_squared_backward(g: Activation, miss: Array, Z: Array, A: Array, dZ: Array) -> None:
    g.backward(miss, Z, A, dZ)


def mean_squared_error(Z: Array, A: Array, Y: Array) -> Array:
    losses: Array = np.square(Y - A).mean(UNITS)
    return losses


def mean_squared_backward(g: Activation, miss: Array, Z: Array, A: Array, dZ: Array) -> None:
    g.backward(miss * (2 / A.shape[UNITS]), Z, A, dZ)


def binary_cross_entropy(Z: Array, A: Array, Y: Array) -> Array:
    # From Z, since A rounds to 0 or 1: −ln a = ln(1 + exp(−z)) and −ln(1 − a) = ln(1 + exp z).
    shared = np.log1p(np.exp(-np.abs(Z)))
    losses: Array = (shared + Y * np.maximum(-Z, 0) + (1 - Y) * np.maximum(Z, 0)).sum(UNITS)
    return losses


def cross_entropy(Z: Array, A: Array, Y: Array) -> Array:
    # From Z: −ln a = ln Σ exp z − z, shifted so that a sure answer keeps its tiny loss.
    shifted = Z - Z.max(UNITS, keepdims=True)
    others = np.exp(shifted, where=shifted < 0, out=np.zeros_like(Z)).sum(UNITS, keepdims=True)
    ties = (shifted == 0).sum(UNITS, keepdims=True) - 1
    losses: Array = (Y * (np.log1p(others + ties) - shifted)).sum(UNITS)
    return losses


def cross_entropy_backward(g: Activation, miss: Array, Z: Array, A: Array, dZ: Array) -> None:
    # The logarithm's derivative cancels the activation's, which leaves A − Y.
    dZ[...] = miss


LOSSES = {
    loss.name: loss
    for loss in (
        Loss(
            "half_squared_error",
            half_squared_error,
            half_squared_backward,
            factor=r"\frac{1}{2}",
            term="($y - $a)^2",
        ),
        Loss(
            "mean_squared_error",
            mean_squared_error,
            mean_squared_backward,
            factor=r"\frac{1}{$n}",
            term="($y - $a)^2",
            slope_factor=r"\frac{2}{$n} \times ",
        ),
        Loss(
            "binary_cross_entropy",
            binary_cross_entropy,
            cross_entropy_backward,
            factor="-",
            term=r"$y \times \ln($a) + (1 - $y) \times \ln(1 - $a)",
            far_term=r"(-$y \times \ln(1 + \exp(-$z)) - (1 - $y) \times \ln(1 + \exp($z)))",
            output="sigmoid",
        ),
        Loss(
            "cross_entropy",
            cross_entropy,
            cross_entropy_backward,
            factor="-",
            term=r"$y \times \ln($a)",
            far_term=r"$y \times ($z - $log_total)",
            output="softmax",
        ),
    )
}

"""The backward rules. Every one is E[l−1] = S[l]ᵀ C[l]; they differ in the shares S and in
whether the carried C is the error E or −dZ."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from backprop_explorer.engine.arrays import Array

CANCELLING = 1e-6


@dataclass(frozen=True, slots=True)
class Rule:
    name: str
    shares: Callable[[Array], Array]
    denominator: Literal["sum", "abs_sum"] | None = None
    carries_dz: bool = False


def row_sums(W: Array) -> Array:
    sums: Array = W.sum(-1, keepdims=True)
    return sums


def cancels(W: Array) -> NDArray[np.bool_]:
    """Rows with no ratio. The test is relative because 0.1 + 0.2 − 0.3 is not exactly 0."""
    return np.abs(row_sums(W)) <= CANCELLING * row_sums(np.abs(W))


def ratio(W: Array) -> Array:
    """w / Σw. A row that cancels splits equally, so that its error is not lost."""
    return np.divide(W, row_sums(W), where=~cancels(W), out=np.full_like(W, 1 / W.shape[-1]))


def ratio_abs_sum(W: Array) -> Array:
    """w / Σ|w|. A row of zeros passes nothing."""
    total = row_sums(np.abs(W))
    return np.divide(W, total, where=total > 0, out=np.zeros_like(W))


def weights(W: Array) -> Array:
    return W


GRADIENT = Rule("gradient", weights, carries_dz=True)
RULES = {
    rule.name: rule
    for rule in (
        Rule("ratio", ratio, "sum"),
        Rule("transpose", weights),
        Rule("ratio_abs_sum", ratio_abs_sum, "abs_sum"),
        GRADIENT,
    )
}

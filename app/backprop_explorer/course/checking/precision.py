"""How far a learner's number may be from ours, and still be the same number."""

from dataclasses import dataclass

import numpy as np

from backprop_explorer.engine.arrays import Array

FEWEST_DECIMALS, MOST_DECIMALS = 2, 12
TORCH_DECIMALS = 4
CARRIED = 1.6  # in the last decimal, of rounding that hand work carries along


@dataclass(frozen=True)
class Precision:
    """`relative` is to an array's largest cell, and `epsilon` to the terms that it adds up."""

    relative: float
    epsilon: float


DOUBLE, SINGLE = Precision(1e-6, 1e-12), Precision(1e-4, 1e-6)


def decimals_of(values: Array) -> int | None:
    """The fewest to which it may have been rounded. None for numbers with all their digits."""
    sample = values.ravel()[:2_000]
    rounded = (d for d in range(MOST_DECIMALS + 1) if (sample.round(d) == sample).all())
    decimals, sizes = next(rounded, None), np.abs(sample[np.isfinite(sample) & (sample != 0)])
    if sizes.size and (decimals is None or decimals > TORCH_DECIMALS):
        # In 1.2345e-02, the largest number is the coarsest.
        exponents = np.floor(np.log10(sizes))
        digits = sizes / 10**exponents
        if np.allclose(digits, digits.round(TORCH_DECIMALS), rtol=1e-13, atol=0):
            return min(TORCH_DECIMALS - int(exponents.max()), decimals or 300)
    return decimals


def roundings_of(gradients: list[Array]) -> list[float]:
    """Each array's allowance. One that ends in zeros was still printed like the others."""
    decimals = [decimals_of(values) for values in gradients]
    if None in decimals:
        return [0.0] * len(gradients)
    known = [d or 0 for d in decimals]
    if (usual := min(max(known), 4)) < FEWEST_DECIMALS:
        return [0.0] * len(gradients)
    return [CARRIED * 10.0 ** -max(d, usual) for d in known]


def distinct_sizes(values: Array, tolerance: float) -> int:
    """How many independent numbers it has to test a fitted factor on."""
    sizes = np.sort(np.abs(values).ravel())
    steps = np.diff(sizes, prepend=0)
    return int((steps > max(20 * tolerance, 1e-9 * sizes[-1])).sum())

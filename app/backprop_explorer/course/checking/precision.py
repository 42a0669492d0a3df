"""How far a learner's number may be from ours, and still be the same number."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from backprop_explorer.engine.arrays import Array

MOST_DECIMALS = 12
TORCH_DECIMALS = 4
# Hand work carries its rounding along: up to so much of the last decimal, and of the number.
CARRIED, CARRIED_SHARE = 1.1, 0.03


@dataclass(frozen=True)
class Precision:
    """`relative` is to an array's largest cell, and `epsilon` to the terms that it adds up."""

    name: str
    relative: float
    epsilon: float


DOUBLE = Precision("", 1e-6, 1e-12)
SINGLE = Precision("float32", 1e-4, 1e-6)
HALF = Precision("float16", 4e-2, 2e-3)


def precisions_of(gradients: list[Any], others: Sequence[Any] = ()) -> tuple[Precision, ...]:
    """The finest first. Float32 may have become float64 on its way here, and bfloat16 float32."""
    widths = {x.dtype.itemsize for x in (*gradients, *others) if x.dtype.kind == "f"}
    singles = [x.ravel() for x in gradients if x.dtype == np.float32]
    bits = np.unique(np.concatenate(singles).view(np.uint32)) if singles else np.zeros(0, np.uint32)
    if 2 in widths or (len(bits) > 8 and not (bits & 0xFFFF).any()):
        return SINGLE, HALF
    return (SINGLE,) if 4 in widths else (DOUBLE, SINGLE)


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


def usual_decimals(gradients: list[Array]) -> int:
    """To which they were printed, as far as 4. It is 0 if they are whole, or were not rounded."""
    decimals = [decimals_of(values) for values in gradients]
    return 0 if None in decimals else min(max(d or 0 for d in decimals), TORCH_DECIMALS)


def roundings_of(gradients: list[Array]) -> list[float]:
    """Each array's allowance. One that ends in zeros was still printed like the others."""
    usual = usual_decimals(gradients)

    def allowance(values: Array) -> float:
        unit = 10.0 ** -max(decimals_of(values) or 0, usual)
        share = CARRIED_SHARE * float(np.abs(values).max(initial=0))
        if usual == 1:  # such a number is more often exact
            return min(unit / 2, share)
        return unit / 2 * (1 + 1e-9) + min(CARRIED * unit, share)

    return [allowance(values) if usual else 0.0 for values in gradients]


def distinct_sizes(values: Array, tolerance: float) -> int:
    """How many independent numbers it has to test a fitted factor on."""
    sizes = np.sort(np.abs(values).ravel())
    steps = np.diff(sizes, prepend=0)
    return int((steps > max(20 * tolerance, 1e-9 * sizes[-1])).sum())

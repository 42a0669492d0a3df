"""The engine's array type. Rows are units, columns are samples, and any axes before those
stack independent networks."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

UNITS, SAMPLES = -2, -1

# NumPy converts a Python float on every call, which costs as much as a small layer's arithmetic.
ZERO, ONE = np.array(0.0), np.array(1.0)

P = ParamSpec("P")
T = TypeVar("T")


def ignore_overflow(function: Callable[P, T]) -> Callable[P, T]:
    """Silence NumPy's overflow warnings: exp(1000) = ∞ is how a sigmoid reaches exactly 0.

    A function marked so must itself check that its results are finite.
    """
    return np.errstate(all="ignore")(function)

"""How far one rule's pass lies from the true gradient's."""

import numpy as np

from backprop_explorer.engine.arrays import Array


def total(values: Array) -> float:
    """The sum, with what is left of a cancellation by rounding alone read as 0."""
    plain = float(values.sum())
    return plain if abs(plain) > 1e-13 * np.abs(values).sum() else 0.0


def length(vector: Array) -> float:
    scale = float(np.abs(vector).max())  # scaled first, since squares overflow and underflow
    return scale * float(np.linalg.norm(vector / scale)) if scale else 0.0


def angle(one: Array, other: Array) -> float | None:
    """In degrees; None where either has no direction."""
    if not (one.any() and other.any()):
        return None
    u, v = one / length(one), other / length(other)
    # Unlike arccos, this keeps its digits near 0°.
    degrees = np.degrees(2 * np.arctan2(np.linalg.norm(u - v), np.linalg.norm(u + v)))
    return round(float(degrees), 10)


def wrong_signs(error: Array, true_error: Array) -> list[int]:
    """The units that a rule pushes against the gradient."""
    return [int(unit) for unit in np.flatnonzero(np.sign(error) * np.sign(true_error) < 0)]

"""Arrays on their way into JSON."""

from typing import Any

import numpy as np

from backprop_explorer.engine.arrays import Array
from backprop_explorer.messages.errors import InputError

JsonMatrix = list[list[float]]


def to_json(values: Array) -> Any:
    """As lists, with −0 as 0. JSON has no ∞ or NaN, and they must not turn into null."""
    if not np.isfinite(values).all():
        raise InputError("overflow", ("network",))
    return (values + 0.0).tolist()


def finite_or_null(values: Array) -> Any:
    """For numbers that may overflow with no harm to the rest."""
    is_finite = np.isfinite(values)
    return (
        to_json(values)
        if is_finite.all()
        else np.where(is_finite, values + 0.0, np.array(None)).tolist()
    )

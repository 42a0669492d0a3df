"""NumPy's, PyTorch's and pandas' values, as the input models take them."""

from contextlib import suppress
from typing import Any

import numpy as np

from backprop_explorer.experiments.validation import Model


def plain(value: Any) -> Any:
    """Tuples as lists, NumPy's numbers as Python's, and tensors and data frames as arrays.
    Flat arrays are lists, since they may hold sizes or names."""
    if isinstance(value, Model):
        return value.reread()
    if isinstance(value, dict):
        return {key: plain(part) for key, part in value.items()}
    if isinstance(value, list | tuple | range):
        return [part if type(part) is float else plain(part) for part in value]
    if hasattr(value, "__array__"):
        array = as_array(value)
        if array.ndim < 2:
            return (array.astype(float) if array.dtype == bool and array.ndim else array).tolist()
        return array
    return value


def as_array(value: Any) -> Any:
    if hasattr(value, "detach"):
        value = value.detach().cpu()
        value = value.float() if str(value.dtype) == "torch.bfloat16" else value  # NumPy has none
    array = np.asarray(value)
    if array.dtype == object and not any(isinstance(cell, str) for cell in array.flat):
        with suppress(TypeError, ValueError):  # a frame of numbers and booleans
            return array.astype(float)
    return array


def numbers(value: Any) -> Any:
    """As an array, where it is one of numbers or booleans. Anything else is left for a model to
    refuse by its place."""
    given = plain(value)
    with suppress(TypeError, ValueError):
        if (array := np.asarray(given)).dtype.kind in "biuf" and array.ndim:
            return array
    return given


def arrays_in(given: Any) -> Any:
    """The same dictionaries and lists, with an array for each tensor."""
    if hasattr(given, "items") and not hasattr(given, "__array__"):
        return {key: arrays_in(part) for key, part in given.items()}
    if hasattr(given, "__array__"):
        return as_array(given)
    if hasattr(given, "__iter__") and not isinstance(given, str):
        return [part if isinstance(part, int | float) else arrays_in(part) for part in given]
    return given

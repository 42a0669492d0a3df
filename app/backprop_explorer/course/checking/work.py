"""A learner's arrays, by whatever names and in whatever layout their course has them."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from backprop_explorer.course.checking.names import (
    Key,
    Place,
    by_name,
    by_position,
    gradients_by_name,
    gradients_by_position,
)
from backprop_explorer.course.checking.precision import Precision, precisions_of
from backprop_explorer.data.dataset import one_hot
from backprop_explorer.engine.arrays import Array
from backprop_explorer.experiments.limits import MAX_LAYERS
from backprop_explorer.messages.errors import InputError, excerpt
from backprop_explorer.notation.symbols import SampleLayout

MOST_UNIT_VALUES = 50_000  # units × samples


class Layout(NamedTuple):
    is_turned: bool  # W has a row for each input, as in X·W
    samples_as: SampleLayout


LAYOUTS = {
    "ng": Layout(False, "columns"),
    "saito": Layout(True, "rows"),
    "pytorch": Layout(False, "rows"),
    "turned": Layout(True, "columns"),
}


@dataclass(frozen=True)
class Work:
    """As it was given. `usual` is the layout that goes with its names, if any does."""

    weights: list[Array]
    biases: list[Array | None]
    X: Array
    Y: Array
    gradients: dict[Place, tuple[Key, Array]]
    unknown: list[Key]
    missing: list[Key]  # parameters with no gradient
    usual: str | None
    precisions: tuple[Precision, ...]

    def matrices(self, layout: Layout) -> list[Array]:
        return [np.atleast_2d(W.T if layout.is_turned else W) for W in self.weights]

    def fitted(self, layout: Layout) -> tuple[list[Array], Array, Array] | None:
        """W, X and Y as the engine has them, or None where their shapes rule that layout out."""
        Ws = self.matrices(layout)
        if any(before.shape[0] != W.shape[1] for before, W in pairwise(Ws)):
            return None
        for l, (W, b) in enumerate(zip(Ws, self.biases, strict=True), 1):
            may_be_shared = Place("db", l) not in self.gradients  # as in Mazur's example
            if b is not None and b.size != len(W) and not (b.size == 1 and may_be_shared):
                return None
        inputs, outputs = Ws[0].shape[1], len(Ws[-1])
        X = as_columns(self.X, layout, inputs)
        labels, m = self.Y.ravel(), X.shape[1]
        if len(X) != inputs:
            return None
        if (count := m * sum(map(len, Ws))) > MOST_UNIT_VALUES:
            raise InputError("check_too_large", ("X",), count=count, limit=MOST_UNIT_VALUES)
        are_labels = outputs > 1 and labels.size == m and np.isin(labels, range(outputs)).all()
        Y = (
            one_hot(labels.astype(np.intp), outputs).T
            if are_labels
            else as_columns(self.Y, layout, outputs)
        )
        return (Ws, X, Y) if Y.shape == (outputs, m) else None

    def observed(self, place: Place, layout: Layout, units: int) -> Array:
        """One gradient as the engine has it. A wrong shape stays wrong."""
        given = self.gradients[place][1]
        if place.what == "dw":
            return np.atleast_2d(given.T if layout.is_turned else given)
        if place.what == "db" and given.size == max(given.shape, default=1):
            return given.reshape(-1, 1)
        return as_columns(given, layout, units)


def as_columns(values: Array, layout: Layout, units: int) -> Array:
    """A flat array is one sample, or else one number for each."""
    if values.ndim < 2:
        return values.reshape((-1, 1) if values.size == units else (1, -1))
    return values.T if layout.samples_as == "rows" else values


def read_work(parameters: Any, X: Any, Y: Any, grads: Any) -> Work:
    parameters, grads = _ungrouped(parameters), _ungrouped(grads)
    given, theirs = dict(_entries(parameters, "parameters")), dict(_entries(grads, "grads"))
    if len(given) > 2 * MAX_LAYERS:
        raise InputError(
            "too_many_layers", ("parameters",), count=len(given) // 2, limit=MAX_LAYERS
        )
    is_named = isinstance(parameters, Mapping)
    places, layers = by_name(given) if is_named else (by_position(given), [])
    weights = [given[key] for key, place in places.items() if place.what == "dw"]
    if not weights:
        raise InputError("check_no_weights", ("parameters",))
    biases: list[Array | None] = [None] * len(weights)
    for key, (what, layer) in places.items():
        if what == "db":
            biases[layer - 1] = given[key]
    if isinstance(grads, Mapping):
        layers = layers or [str(l) for l in range(1, len(weights) + 1)]
        keys = gradients_by_name(list(theirs), places, layers)
    else:
        keys = gradients_by_position(theirs, given, places)
    gradients = {place: (key, theirs[key]) for place, key in keys.items()}
    if not gradients:
        raise InputError("check_no_gradients", ("grads",))
    (_, X), (_, Y) = *_entries({"X": X}, "X"), *_entries({"Y": Y}, "Y")
    for name, numbers_given in (*given.items(), ("X", X), ("Y", Y)):
        if not np.isfinite(numbers_given).all() or numbers_given.ndim > 2 or not numbers_given.size:
            raise InputError("check_array", ("parameters",), name=excerpt(name))
    return Work(
        weights=[W.astype(float) for W in weights],
        biases=[None if b is None else b.astype(float) for b in biases],
        X=X.astype(float),
        Y=Y.astype(float),
        gradients={place: (key, g.astype(float)) for place, (key, g) in gradients.items()},
        unknown=[key for key in theirs if key not in keys.values()],
        missing=[key for key, place in places.items() if place not in keys],
        usual=_usual_layout(given, biases) if is_named else None,
        precisions=precisions_of([g for _, g in gradients.values()], [*given.values(), X]),
    )


def _ungrouped(given: Any) -> Any:
    """{"weights": […], "biases": […]} as its lists."""
    if isinstance(given, Mapping) and given and all(map(_is_a_group, given.values())):
        return [*given.values()] if not any(re.search(r"\d", str(key)) for key in given) else given
    return given


def _entries(given: Any, field: str, path: tuple[int, ...] = ()) -> Iterator[tuple[Key, Any]]:
    """Each array with its key. Lists may be grouped, by layer or into weights and biases."""
    if isinstance(given, Mapping):
        for key, value in given.items():
            if value is not None:
                yield key, numbers_in(value, key, field)
    elif isinstance(given, list | tuple):
        for index, part in enumerate(given):
            if not path and _is_a_group(part):
                yield from _entries(part, field, (index,))
            elif part is not None:
                yield (*path, index) if path else index, numbers_in(part, index, field)
    else:
        raise InputError("check_form", (field,))


def _is_a_group(part: Any) -> bool:
    if not isinstance(part, list | tuple) or not part:
        return False
    first = part[0]
    return isinstance(first, np.ndarray) or (
        isinstance(first, list) and bool(first) and isinstance(first[0], list)
    )


def numbers_in(value: Any, key: object, field: str) -> Any:
    try:
        if (array := np.asarray(value)).dtype.kind in "biuf":
            return array
    except ValueError:
        pass
    raise InputError("check_array", (field,), name=excerpt(key))


def _usual_layout(given: Mapping[Key, Array], biases: list[Array | None]) -> str:
    if any("weight" in str(key) for key in given):
        return "pytorch"
    return "saito" if any(b is not None and b.ndim == 1 for b in biases) else "ng"

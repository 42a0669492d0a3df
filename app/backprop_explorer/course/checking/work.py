"""A learner's arrays, by whatever names and in whatever layout their course has them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal, NamedTuple

import numpy as np

from backprop_explorer.data.dataset import one_hot
from backprop_explorer.engine.arrays import Array
from backprop_explorer.messages.errors import InputError, excerpt
from backprop_explorer.notation.symbols import SampleLayout

Key = str | int | tuple[int, ...]
What = Literal["da", "dz", "dw", "db"]
GOING_BACK: tuple[What, ...] = ("da", "dz", "dw", "db")

_SHORT = re.compile(r"(d|grad_?)?([WwbAaZzXx])_?\[?(\d{0,4})\]?(_grad)?")
_DOTTED = re.compile(r"(?:(.*)\.)?(weight|bias)(?:\.grad)?")


class Place(NamedTuple):
    what: What
    layer: int

    @property
    def order(self) -> tuple[int, int]:
        return -self.layer, GOING_BACK.index(self.what)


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
    usual: str | None
    is_single: bool  # some of it is in float32

    def matrices(self, layout: Layout) -> list[Array]:
        return [np.atleast_2d(W.T if layout.is_turned else W) for W in self.weights]

    def fitted(self, layout: Layout) -> tuple[list[Array], Array, Array] | None:
        """W, X and Y as the engine has them, or None where their shapes rule that layout out."""
        Ws = self.matrices(layout)
        if any(before.shape[0] != W.shape[1] for before, W in pairwise(Ws)):
            return None
        if any(b is not None and b.size != len(W) for W, b in zip(Ws, self.biases, strict=True)):
            return None
        inputs, outputs = Ws[0].shape[1], len(Ws[-1])
        X = as_columns(self.X, layout, inputs)
        labels, m = self.Y.ravel(), X.shape[1]
        are_labels = outputs > 1 and labels.size == m and np.isin(labels, range(outputs)).all()
        Y = (
            one_hot(labels.astype(np.intp), outputs).T
            if are_labels
            else as_columns(self.Y, layout, outputs)
        )
        return (Ws, X, Y) if len(X) == inputs and Y.shape == (outputs, m) else None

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
    given, theirs = dict(_entries(parameters, "parameters")), dict(_entries(grads, "grads"))
    is_named = isinstance(parameters, Mapping)
    places, numbers = _by_name(given) if is_named else (_by_position(given), [])
    weights = [given[key] for key, place in places.items() if place.what == "dw"]
    if not weights:
        raise InputError("check_no_weights", ("parameters",))
    biases: list[Array | None] = [None] * len(weights)
    for key, (what, layer) in places.items():
        if what == "db":
            biases[layer - 1] = given[key]
    if not isinstance(grads, Mapping):
        if len(theirs) != len(given):
            raise InputError("check_counts", ("grads",), found=len(theirs), wanted=len(given))
        found = dict(zip(theirs, (places.get(key) for key in given), strict=True))
    else:
        numbers = numbers or [str(l) for l in range(1, len(weights) + 1)]
        found = {
            key: places.get(key) or _gradient_named(str(key), places, numbers) for key in theirs
        }
    gradients = {place: (key, theirs[key]) for key, place in found.items() if place}
    if not gradients:
        raise InputError("check_no_gradients", ("grads",))
    (_, X), (_, Y) = *_entries({"X": X}, "X"), *_entries({"Y": Y}, "Y")
    for name, numbers_given in (*given.items(), ("X", X), ("Y", Y)):
        if not np.isfinite(numbers_given).all() or numbers_given.ndim > 2 or not numbers_given.size:
            raise InputError("check_array", ("parameters",), name=excerpt(name))
    arrays = [*given.values(), *theirs.values(), X]
    return Work(
        weights=[W.astype(float) for W in weights],
        biases=[None if b is None else b.astype(float) for b in biases],
        X=X.astype(float),
        Y=Y.astype(float),
        gradients={place: (key, g.astype(float)) for place, (key, g) in gradients.items()},
        unknown=[key for key, place in found.items() if not place],
        usual=_usual_layout(given, biases) if is_named else None,
        is_single=any(x.dtype.kind == "f" and x.dtype.itemsize < 8 for x in arrays),
    )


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


def _by_name(given: Mapping[Key, Array]) -> tuple[dict[Key, Place], list[str]]:
    """With what each layer is called, from the first."""
    found: dict[Key, tuple[str, bool]] = {}
    for key in given:
        if (short := _SHORT.fullmatch(str(key))) and short[2] in "Wwb" and not short[1]:
            found[key] = short[3], short[2] == "b"
        elif dotted := _DOTTED.fullmatch(str(key)):
            found[key] = dotted[1] or "", dotted[2] == "bias"
        else:
            raise InputError("check_parameter_name", ("parameters",), name=excerpt(key))
    layers = [layer for layer, is_bias in found.values() if not is_bias]
    if all(layer.isdecimal() for layer in layers):
        layers.sort(key=int)
    if stray := next((key for key, (layer, _) in found.items() if layer not in layers), None):
        raise InputError("check_parameter_name", ("parameters",), name=excerpt(stray))
    places = {
        key: Place("db" if is_bias else "dw", layers.index(layer) + 1)
        for key, (layer, is_bias) in found.items()
    }
    return dict(sorted(places.items(), key=lambda item: item[1].layer)), layers


def _by_position(given: Mapping[Key, Array]) -> dict[Key, Place]:
    """[W1, b1, W2, b2], [W1, W2], [(W1, b1), (W2, b2)] or (weights, biases)."""
    keys, arrays = list(given), list(given.values())
    half = len(keys) // 2

    def fit(pairs: Sequence[tuple[int, int]]) -> bool:
        return len(keys) == 2 * half and all(
            arrays[b].size == max(arrays[b].shape, default=1)
            and arrays[b].size in np.atleast_2d(arrays[w]).shape
            for w, b in pairs
        )

    orders = [
        [(2 * i, 2 * i + 1) for i in range(half)],
        [(i, half + i) for i in range(half)],
        [(half + i, i) for i in range(half)],  # Nielsen's (biases, weights)
    ]
    # In [W1, W2], the weights of a single output look like a bias that lies the other way.
    first, second, *_ = [
        *(np.atleast_2d(x).shape if x.ndim > 1 else (0, 0) for x in arrays),
        (0, 0),
        (0, 0),
    ]
    as_bias, as_weights = [(first[0], 1), (1, first[1])], [(1, first[0]), (first[1], 1)]
    is_two_matrices = len(keys) == 2 and second in as_weights and second not in as_bias
    if half and not is_two_matrices and (pairs := next(filter(fit, orders), None)):
        return {
            keys[at]: Place(what, l)
            for l, pair in enumerate(pairs, 1)
            for at, what in zip(pair, GOING_BACK[2:], strict=True)
        }
    return {key: Place("dw", l) for l, key in enumerate(keys, 1)}


def _gradient_named(key: str, places: Mapping[Key, Place], layers: list[str]) -> Place | None:
    if place := places.get(key.removesuffix(".grad")):
        return place
    if not (short := _SHORT.fullmatch(key)):
        return None
    letter, layer = short[2].lower(), short[3]
    if not (short[1] or short[4]) and letter not in "wb":
        return None
    if letter == "x" or (letter == "a" and layer == "0" and "0" not in layers):
        return Place("da", 0)
    what = next(what for what in GOING_BACK if what[1] == letter)
    return Place(what, layers.index(layer) + 1) if layer in layers else None


def _usual_layout(given: Mapping[Key, Array], biases: list[Array | None]) -> str:
    if any("weight" in str(key) for key in given):
        return "pytorch"
    return "saito" if any(b is not None and b.ndim == 1 for b in biases) else "ng"

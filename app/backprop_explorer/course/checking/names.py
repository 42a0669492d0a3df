"""Which array is which, from a learner's keys or from their order."""

import re
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, TypeVar

import numpy as np

from backprop_explorer.engine.arrays import Array
from backprop_explorer.messages.errors import InputError, excerpt

Key = str | int | tuple[int, ...]
Named = TypeVar("Named")
Target = TypeVar("Target")
What = Literal["da", "dz", "dw", "db"]
GOING_BACK: tuple[What, ...] = ("da", "dz", "dw", "db")

_SHORT = re.compile(r"(d|grad_?)?([WwbAaZzXx])_?\[?(\d{0,4})\]?(_grad)?")
_DOTTED = re.compile(r"(?:(.{0,200})\.)?(weight|bias)(?:\.grad)?")


class Place(NamedTuple):
    what: What
    layer: int

    @property
    def order(self) -> tuple[int, int]:
        return -self.layer, GOING_BACK.index(self.what)


def by_name(given: Mapping[Key, Array]) -> tuple[dict[Key, Place], list[str]]:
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


def by_position(given: Mapping[Key, Array]) -> dict[Key, Place]:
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


def gradients_by_name(
    keys: list[Key], places: Mapping[Key, Place], layers: list[str]
) -> dict[Place, Key]:
    """Beside a dW1, a W1 is the weights themselves."""
    found = {
        key: at
        for key in keys
        if (at := places.get(key) or _gradient_named(str(key), places, layers))
    }
    marked = {
        key: at
        for key, at in found.items()
        if re.search(r"^d|^grad|grad$", str(key)) and key not in places
    }
    has_own = any(at.what in ("dw", "db") for at in marked.values())
    return one_key_each(marked if has_own else found)


def gradients_by_position(
    theirs: Mapping[Key, Array], given: Mapping[Key, Array], places: Mapping[Key, Place]
) -> dict[Place, Key]:
    """In the parameters' order; or with the biases first, as Nielsen returns them."""
    keys, half = list(theirs), len(theirs) // 2
    if len(keys) != len(given):
        raise InputError("check_counts", ("grads",), found=len(keys), wanted=len(given))

    def fitting(order: list[Key]) -> int:
        return sum(
            theirs[key].shape == x.shape for key, x in zip(order, given.values(), strict=True)
        )

    order = max(keys, keys[half:] + keys[:half], key=fitting)
    return {places[own]: key for own, key in zip(given, order, strict=True)}


def one_key_each(found: Mapping[Named, Target]) -> dict[Target, Named]:
    keys: dict[Target, Named] = {}
    for key, target in found.items():
        if keys.setdefault(target, key) != key:
            raise InputError(
                "check_two_names", ("grads",), one=excerpt(keys[target]), other=excerpt(key)
            )
    return keys

"""The built-in data sets, each with settings under which it is learned."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Literal

import numpy as np

from backprop_explorer.data import shapes
from backprop_explorer.data.dataset import (
    Dataset,
    Plane,
    Samples,
    Task,
    as_given,
    encoded,
    one_hot,
    split,
)
from backprop_explorer.data.encoding import Encoding, Feature
from backprop_explorer.effort import spend
from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.randomness import seeded
from backprop_explorer.messages.errors import InputError

Option = Literal["size", "noise", "seed", "test_fraction", "features", "bits", "points"]


@dataclass(frozen=True)
class Options:
    size: int
    noise: float
    seed: int
    test_fraction: float
    features: tuple[str, ...]
    bits: int
    points: tuple[tuple[float, ...], ...]


@dataclass(frozen=True)
class Suggestion:
    hidden: tuple[int, ...] = (8,)
    activation: str = "tanh"
    optimizer: str = "sgd"
    learning_rate: float = 0.1
    batch_size: int | None = 10


@dataclass(frozen=True)
class Builtin:
    make: Callable[[Options], Dataset]
    options: tuple[Option, ...]  # the ones that change it
    suggestion: Suggestion
    features: tuple[str, ...] = ()
    credit: str | None = None


def _gate(truth: Callable[[Array, int], object], options: Options, bits: int | None = 2) -> Dataset:
    bits = bits or options.bits
    inputs = np.indices((2,) * bits, float).reshape(bits, -1).T.copy()
    return as_given(inputs, np.array(truth(inputs, 1), dtype=float)[:, None])


def _odd(bits: Array, axis: int) -> object:
    return bits.sum(axis) % 2


def _on_plane(places: Array, targets: Array, task: Task, options: Options) -> Dataset:
    dimensions = places.shape[1]
    features = options.features or ("x1", "x2")[:dimensions]
    if dimensions == 1 and (stray := [name for name in features if "x2" in name]):
        raise InputError("feature_needs_two", ("data", "features"), name=stray[0])
    names, functions = zip(*(shapes.FEATURES[name] for name in features), strict=True)

    def inputs_at(places: Array) -> Array:
        return np.column_stack([function(places) for function in functions])

    train, test = split(len(places), options.test_fraction, options.seed)
    samples = Samples(inputs_at(places), targets[:, None])
    high = (max(shapes.EXTENT, float(np.abs(places).max())),) * dimensions
    plane = Plane(tuple(-edge for edge in high), high, places[train], places[test], inputs_at)
    return Dataset(samples.take(train), samples.take(test), task, names, plane=plane)


def _shape(shape: shapes.Shape, task: Task, suggestion: Suggestion, dimensions: int = 2) -> Builtin:
    def make(options: Options) -> Dataset:
        random = seeded(options.seed)
        return _on_plane(*shape(random, options.size, options.noise), task, options)

    features = tuple(name for name in shapes.FEATURES if dimensions == 2 or "x2" not in name)
    return Builtin(
        make, ("size", "noise", "seed", "test_fraction", "features"), suggestion, features
    )


def _drawn(options: Options) -> Dataset:
    points = np.array(options.points or ((-1, -1, 0), (1, 1, 1)), dtype=float)
    if not np.isin(points[:, 2], (0, 1)).all():
        raise InputError("point_label", ("data", "points"))
    return _on_plane(points[:, :2], points[:, 2], "binary", replace(options, test_fraction=0))


@cache
def _shipped(name: str) -> Array:
    path = Path(__file__).parent / "sets" / f"{name}.csv"
    return np.loadtxt(path, delimiter=",", encoding="utf-8")


def _iris(options: Options) -> Dataset:
    table = _shipped("iris")
    halves, (*columns, species) = split(len(table), options.test_fraction, options.seed), table.T
    names = ("sepal length", "sepal width", "petal length", "petal width")
    encoding = Encoding(
        [
            Feature.of_numbers(name, "cm", c, halves[0])
            for name, c in zip(names, columns, strict=True)
        ],
        Feature("species", categories=["setosa", "versicolor", "virginica"]),
    )
    data = encoded(encoding, columns, species, 1 + np.arange(len(table)), halves)
    return replace(data, glossary="iris")


def _digits(side: int, options: Options) -> Dataset:
    table = _shipped("digits")
    train, test = split(len(table), options.test_fraction, options.seed)
    nearest = np.arange(side) * 8 // side
    pixels = table[:, (8 * nearest[:, None] + nearest).ravel()] / 16
    samples = Samples(pixels, one_hot(table[:, -1].astype(int), 10))
    names = tuple("0123456789")
    return Dataset(samples.take(train), samples.take(test), "classes", (), names, image_side=side)


_GATE = Suggestion(learning_rate=0.5, batch_size=None)
_CURVED = Suggestion((8, 8), optimizer="adam", learning_rate=0.01)
_DIGITS = "E. Alpaydin and C. Kaynak (1998), UCI Machine Learning Repository, CC BY 4.0"
_SPLIT: tuple[Option, ...] = ("seed", "test_fraction")

BUILTINS = {
    "circles": _shape(shapes.circles, "binary", Suggestion((4, 2))),
    "moons": _shape(shapes.moons, "binary", Suggestion((6,))),
    "spirals": _shape(shapes.spirals, "binary", _CURVED),
    "blobs": _shape(shapes.blobs, "binary", Suggestion((2,))),
    "quadrants": _shape(shapes.quadrants, "binary", Suggestion((6,))),
    "drawn": Builtin(_drawn, ("points", "features"), _CURVED, tuple(shapes.FEATURES)),
    "and": Builtin(partial(_gate, np.all), (), replace(_GATE, hidden=())),
    "or": Builtin(partial(_gate, np.any), (), replace(_GATE, hidden=())),
    "nand": Builtin(
        partial(_gate, lambda bits, axis: ~bits.all(axis)), (), replace(_GATE, hidden=())
    ),
    "xor": Builtin(partial(_gate, _odd), (), _GATE),
    "parity": Builtin(partial(_gate, _odd, bits=None), ("bits",), _CURVED),
    "wave": _shape(shapes.wave, "regression", Suggestion(learning_rate=0.05), dimensions=1),
    "slope": _shape(shapes.slope, "regression", Suggestion((2,), learning_rate=0.03)),
    "hills": _shape(shapes.hills, "regression", _CURVED),
    "iris": Builtin(
        _iris,
        _SPLIT,
        Suggestion((6,), learning_rate=0.05),
        credit="R. A. Fisher (1936); Edgar Anderson",
    ),
    "digits": Builtin(
        partial(_digits, 8), _SPLIT, Suggestion((32,), "relu", "sgd", 0.2, 32), credit=_DIGITS
    ),
    "digits_28": Builtin(
        partial(_digits, 28), _SPLIT, Suggestion((32,), "relu", "sgd", 0.05, 32), credit=_DIGITS
    ),
}


@lru_cache(maxsize=16)
def load(name: str, options: Options) -> Dataset:
    spend(options.size + 2**options.bits + len(options.points) + 30_000 * (name == "digits_28"))
    return BUILTINS[name].make(options)

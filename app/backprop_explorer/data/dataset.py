"""Samples ready for a network. Here, as in people's tables, each sample is a row."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

import numpy as np

from backprop_explorer.data.encoding import Encoding
from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.batches import Indices
from backprop_explorer.engine.randomness import seeded
from backprop_explorer.messages.catalogues import Translator

Task = Literal["binary", "classes", "regression"]


@dataclass(frozen=True)
class Samples:
    inputs: Array
    targets: Array
    lines: Indices | None = None  # in the file that they came from

    def __len__(self) -> int:
        return len(self.inputs)

    def take(self, rows: Indices) -> "Samples":
        lines = None if self.lines is None else self.lines[rows]
        return Samples(self.inputs[rows], self.targets[rows], lines)

    def spread(self, most: int) -> "Samples":
        """All the samples, or `most` from all over the set."""
        return self if len(self) <= most else self.take(spread_rows(len(self), most))


@lru_cache(maxsize=32)
def spread_rows(count: int, most: int) -> Indices:
    # Drawn and not strided: where classes take turns, a stride could see only one.
    return np.sort(seeded(0).permutation(count)[:most])


@dataclass(frozen=True)
class Plane:
    """Where data with one or two coordinates lies, and how a place there becomes inputs."""

    low: tuple[float, ...]
    high: tuple[float, ...]
    train: Array
    test: Array
    inputs_at: Callable[[Array], Array] = np.asarray


@dataclass(frozen=True)
class Dataset:
    train: Samples
    test: Samples
    task: Task
    feature_names: tuple[str, ...] = ()
    target_names: tuple[str, ...] = ()
    plane: Plane | None = None
    image_side: int | None = None  # where the inputs are a square picture
    encoding: Encoding | None = None  # where the samples are a table's rows, scaled
    glossary: str | None = None  # where the message catalogues have its names, under this key

    def named_in(self, say: Translator) -> "Dataset":
        """A user's own names stay as they are."""
        if not (self.glossary and self.encoding):
            return self
        encoding = self.encoding.renamed(lambda name: say(f"{self.glossary}.{name}"))
        inputs, targets = encoding.input_names, encoding.target_names
        return replace(self, encoding=encoding, feature_names=inputs, target_names=targets)

    @property
    def has_targets(self) -> bool:
        return self.widths[1] > 0

    @property
    def widths(self) -> tuple[int, int]:
        return self.train.inputs.shape[1], self.train.targets.shape[1]


def as_given(inputs: Array, targets: Array | None, encoding: Encoding | None = None) -> Dataset:
    """No scaling and no test split."""
    train = Samples(inputs, inputs[:, :0] if targets is None else targets)
    test = train.take(np.arange(0))
    if encoding:
        return _of_a_table(train, test, encoding)
    return Dataset(train, test, task_of(train.targets), plane=plane_around(train, test))


def encoded(
    encoding: Encoding,
    inputs: Sequence[Array],
    target: Array,
    lines: Indices,
    halves: tuple[Indices, Indices],
) -> Dataset:
    """From a table's columns, and its rows to train and to test on."""
    train, test = (
        Samples(
            encoding.inputs_of([column[rows] for column in inputs]),
            encoding.targets_of(target[rows]),
            lines[rows],
        )
        for rows in halves
    )
    return _of_a_table(train, test, encoding)


def _of_a_table(train: Samples, test: Samples, encoding: Encoding) -> Dataset:
    classes = len(encoding.target.labels)
    task: Task = "regression" if not classes else "binary" if classes == 2 else "classes"
    names = encoding.input_names, encoding.target_names
    has_axes = all(feature.categories is None for feature in encoding.inputs)
    return Dataset(
        train,
        test,
        task,
        *names,
        plane_around(train, test) if has_axes else None,
        encoding=encoding,
    )


def task_of(targets: Array) -> Task:
    if not ((targets == 0) | (targets == 1)).all():
        return "regression"
    return "classes" if targets.shape[1] > 1 and (targets.sum(1) == 1).all() else "binary"


def plane_around(train: Samples, test: Samples) -> Plane | None:
    if train.inputs.shape[1] > 2:
        return None
    places = np.concatenate([train.inputs, test.inputs])
    low, high = places.min(0), places.max(0)
    margin = np.where(high > low, (high - low) / 5, np.maximum(1, np.abs(low) / 5))
    return Plane(tuple(low - margin), tuple(high + margin), train.inputs, test.inputs)


def split(count: int, test_fraction: float, seed: int) -> tuple[Indices, Indices]:
    """The rows to train on, and the rows to test on. Training keeps at least one."""
    order = seeded(seed).permutation(count)
    held_out = min(round(count * test_fraction), count - 1)
    return np.sort(order[held_out:]), np.sort(order[:held_out])


def one_hot(labels: Indices, count: int) -> Array:
    return np.asarray(labels[:, None] == np.arange(count), dtype=float)

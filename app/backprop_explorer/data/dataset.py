"""Samples ready for a network. Here, as in people's tables, each sample is a row."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np

from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.batches import Rows
from backprop_explorer.engine.randomness import seeded

Task = Literal["binary", "classes", "regression"]


@dataclass(frozen=True)
class Samples:
    inputs: Array
    targets: Array

    def __len__(self) -> int:
        return len(self.inputs)

    def take(self, rows: Rows) -> "Samples":
        return Samples(self.inputs[rows], self.targets[rows])

    def spread(self, most: int) -> "Samples":
        """All the samples, or `most` from all over the set."""
        return self if len(self) <= most else self.take(spread_rows(len(self), most))


@lru_cache(maxsize=32)
def spread_rows(count: int, most: int) -> Rows:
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

    @property
    def widths(self) -> tuple[int, int]:
        return self.train.inputs.shape[1], self.train.targets.shape[1]


def as_given(inputs: Array, targets: Array) -> Dataset:
    """No scaling and no test split."""
    train = Samples(inputs, targets)
    test = train.take(np.arange(0))
    return Dataset(train, test, task_of(targets), plane=plane_around(train, test))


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


def split(count: int, test_fraction: float, seed: int) -> tuple[Rows, Rows]:
    """The rows to train on, and the rows to test on. Training keeps at least one."""
    order = seeded(seed).permutation(count)
    held_out = min(round(count * test_fraction), count - 1)
    return np.sort(order[held_out:]), np.sort(order[:held_out])


def standardised(values: Array, train: Rows) -> Array:
    """Each column with mean 0 and spread 1, as measured on the training rows alone."""
    seen = values[train]
    spread = np.where(np.ptp(seen, axis=0) > 0, seen.std(0), 0)
    scaled: Array = (values - seen.mean(0)) / np.where(spread > 0, spread, 1)
    return scaled


def one_hot(labels: Rows, count: int) -> Array:
    return np.asarray(labels[:, None] == np.arange(count), dtype=float)

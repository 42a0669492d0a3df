"""Operations that make one number of many, along some axes."""

from collections.abc import Sequence
from math import prod

import numpy as np

from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.operations.function import Function, Shape


class Reduction(Function):
    def __init__(self, axes: tuple[int, ...], keepdims: bool = False, ddof: int = 0) -> None:
        self.axes, self.keepdims, self.ddof = axes, keepdims, ddof

    def kept_shape(self, shape: Shape) -> Shape:
        return tuple(1 if i in self.axes else n for i, n in enumerate(shape))

    def shape(self, shapes: Sequence[Shape]) -> Shape:
        left = tuple(n for i, n in enumerate(shapes[0]) if i not in self.axes)
        return self.kept_shape(shapes[0]) if self.keepdims else left

    def prepare(self) -> None:
        # With an axis of size 1 for each one that is reduced, these broadcast against A.
        kept = self.kept_shape(self.A.shape)
        self.y: Array = self.Y.reshape(kept)
        self.dy: Array = self.dY.reshape(kept)
        self.n: Array = np.array(float(prod(self.A.shape[i] for i in self.axes)))

    def total(self, values: Array, out: Array | None = None) -> Array:
        summed: Array = np.add.reduce(values, self.axes, None, out, keepdims=True)
        return summed


class Sum(Reduction, name="sum"):
    def forward(self) -> None:
        self.total(self.A, self.y)  # y = Σ a

    def back(self, i: int) -> Array:
        return self.dy  # da = dy


class Mean(Reduction, name="mean"):
    def forward(self) -> None:
        np.divide(self.total(self.A), self.n, self.y)  # y = Σ a / n

    def back(self, i: int) -> Array:
        return self.dy / self.n  # da = dy / n


class Variance(Reduction, name="var"):
    def prepare(self) -> None:
        super().prepare()
        self.divisor: Array = np.asarray(self.n - self.ddof)

    def forward(self) -> None:
        self.centred: Array = self.A - self.total(self.A) / self.n
        np.divide(self.total(np.square(self.centred)), self.divisor, self.y)  # y = Σ (a − μ)² / n

    def back(self, i: int) -> Array:
        return self.centred * ((self.dy + self.dy) / self.divisor)  # da = dy 2 (a − μ) / n


class Max(Reduction, name="max"):
    def forward(self) -> None:
        self.y[...] = self.A.max(self.axes, keepdims=True)

    def branches(self) -> Array:
        return np.asarray(self.y == self.A, float)

    def back(self, i: int) -> Array:
        winners = self.branches()
        return self.dy * winners / self.total(winners)  # a tie is shared

    def is_at_kink(self) -> bool:
        return bool(self.branches().sum() > self.Y.size)


class Min(Max, name="min"):
    def forward(self) -> None:
        self.y[...] = self.A.min(self.axes, keepdims=True)

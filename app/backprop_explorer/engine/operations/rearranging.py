"""Operations that only move cells. Backward moves each gradient to where its cell came from."""

from collections.abc import Sequence
from itertools import accumulate
from math import prod
from typing import Any

import numpy as np

from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.operations.function import Function, MisfitError, Shape


class Rearrangement(Function):
    pass


class Detach(Rearrangement, name="detach"):
    fixed = (0,)

    def forward(self) -> None:
        self.Y[...] = self.A


class Transpose(Rearrangement, name="transpose"):
    def __init__(self, axes: tuple[int, ...]) -> None:
        self.axes, self.undone = axes, tuple(map(axes.index, range(len(axes))))

    def shape(self, shapes: Sequence[Shape]) -> Shape:
        return tuple(shapes[0][i] for i in self.axes)

    def forward(self) -> None:
        self.Y[...] = self.A.transpose(self.axes)

    def back(self, i: int) -> Array:
        return self.dY.transpose(self.undone)


class Reshape(Rearrangement, name="reshape"):
    def __init__(self, sizes: Shape) -> None:
        self.sizes = sizes

    def shape(self, shapes: Sequence[Shape]) -> Shape:
        """One size may be −1, for whatever is left."""
        count, known = prod(shapes[0]), abs(prod(self.sizes)) or 1
        sizes = tuple(count // known if n == -1 else n for n in self.sizes)
        if self.sizes.count(-1) > 1 or min(sizes, default=1) < 1 or prod(sizes) != count:
            raise MisfitError("reshape")
        return sizes

    def forward(self) -> None:
        self.Y[...] = self.A.reshape(self.Y.shape)

    def back(self, i: int) -> Array:
        return self.dY.reshape(self.A.shape)


class Index(Rearrangement, name="index"):
    def __init__(self, key: tuple[Any, ...]) -> None:
        self.key = key
        self.may_repeat = any(isinstance(part, np.ndarray) for part in key)

    def shape(self, shapes: Sequence[Shape]) -> Shape:
        try:  # with a last axis of size 0, NumPy works the shape out and moves nothing
            return tuple(np.empty((*shapes[0], 0))[(*self.key, slice(None))].shape[:-1])
        except (IndexError, ValueError):
            raise MisfitError("index") from None

    def prepare(self) -> None:
        if self.may_repeat:
            self.sources = np.arange(self.A.size).reshape(self.A.shape)[self.key].ravel()

    def forward(self) -> None:
        self.Y[...] = self.A[self.key]

    def back(self, i: int) -> Array:
        if self.may_repeat:
            return added_at(self.sources, self.dY, self.A.shape)
        dA = np.zeros(self.A.shape)
        dA[self.key] = self.dY
        return dA


class Concatenate(Rearrangement, name="concatenate"):
    def __init__(self, axis: int) -> None:
        self.axis = axis

    def shape(self, shapes: Sequence[Shape]) -> Shape:
        before, after = shapes[0][: self.axis], shapes[0][self.axis + 1 :]
        if any((*before, *s[self.axis : self.axis + 1], *after) != s for s in shapes):
            raise MisfitError("concatenate")
        if len({len(s) for s in shapes}) > 1:
            raise MisfitError("concatenate")
        return (*before, sum(s[self.axis] for s in shapes), *after)

    def places(self) -> Sequence[slice | int]:
        """Where along the axis each input goes."""
        sizes = [x.shape[self.axis] for x in self.inputs]
        return [slice(end - n, end) for n, end in zip(sizes, accumulate(sizes), strict=True)]

    def prepare(self) -> None:
        self.keys = [(*[slice(None)] * self.axis, place) for place in self.places()]

    def forward(self) -> None:
        for key, x in zip(self.keys, self.inputs, strict=True):
            self.Y[key] = x

    def back(self, i: int) -> Array:
        return self.dY[self.keys[i]]


class Stack(Concatenate, name="stack"):
    def shape(self, shapes: Sequence[Shape]) -> Shape:
        if len(set(shapes)) > 1:
            raise MisfitError("stack")
        return (*shapes[0][: self.axis], len(shapes), *shapes[0][self.axis :])

    def places(self) -> Sequence[slice | int]:
        return range(len(self.inputs))


def added_at(cells: Any, gradients: Array, shape: Shape) -> Array:
    """Each gradient goes to its cell, by number. A cell that was taken twice gets both."""
    added = np.bincount(cells.ravel(), gradients.ravel(), prod(shape))
    return np.asarray(added, float).reshape(shape)

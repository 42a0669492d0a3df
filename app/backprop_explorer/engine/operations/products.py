"""The matrix product, with NumPy's rules for vectors and for stacks of matrices."""

from collections.abc import Callable, Sequence
from math import prod

import numpy as np

from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.operations.function import (
    Function,
    MisfitError,
    Shape,
    broadcast,
    repeated_axes,
)


class Bilinear(Function):
    """Each cell of Y is a sum of products of a cell of A and a cell of B."""


class MatMul(Bilinear, name="matmul"):
    def shape(self, shapes: Sequence[Shape]) -> Shape:
        a, b = shapes
        if not a or not b or a[-1] != b[-2:][0]:
            raise MisfitError("matmul")
        return (*broadcast([a[:-2], b[:-2]]), *a[-2:-1], *b[1:][-1:])

    def room(self, shapes: Sequence[Shape]) -> int:
        a, b = shapes
        stack = prod(broadcast([a[:-2], b[:-2]])) if len(b) > 2 else 0  # of gradients, unsummed
        return max(super().room(shapes), stack * prod(a[-2:]), stack * prod(b[-2:]))

    def products(self, shapes: Sequence[Shape]) -> int:
        return prod(self.shape(shapes)) * shapes[0][-1]

    def prepare(self) -> None:
        # A vector is a row on the left and a column on the right. A stack times one matrix is
        # one tall matrix times it.
        self.b = self.B if self.B.ndim > 1 else self.B[:, None]
        is_flat = self.b.ndim == 2
        self.a = self.A.reshape(-1, len(self.b)) if is_flat else np.atleast_2d(self.A)
        stack = broadcast([self.a.shape[:-2], self.b.shape[:-2]])
        shape = (*stack, self.a.shape[-2], self.b.shape[-1])
        self.y, self.dy = self.Y.reshape(shape), self.dY.reshape(shape)
        self.factors = [(self.dy, self.b.mT), (self.a.mT, self.dy)]  # dA = dY Bᵀ, dB = Aᵀ dY
        self.repeats = [repeated_axes(x.shape[:-2], stack) for x in (self.a, self.b)]
        self.product: Callable[..., Array] = np.ndarray.dot if is_flat else np.matmul

    def forward(self) -> None:
        self.product(self.a, self.b, self.y)  # Y = A B

    def back(self, i: int) -> Array:
        part = self.product(*self.factors[i])
        if axes := self.repeats[i]:
            part = np.add.reduce(part, axes)
        return part.reshape(self.inputs[i].shape)

"""Operations that slide a window over the last two axes. Both first list each window's cells."""

from collections.abc import Sequence
from math import prod

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.operations.function import Function, MisfitError, Shape
from backprop_explorer.engine.operations.products import Bilinear
from backprop_explorer.engine.operations.rearranging import added_at


def windows_of(shape: Shape, size: Shape, stride: Shape) -> NDArray[np.intp]:
    """The numbers of the cells in each window: … × down × across × window's rows × columns."""
    cells = np.arange(prod(shape)).reshape(shape)
    return sliding_window_view(cells, size, (-2, -1))[..., :: stride[0], :: stride[1], :, :]


def _places(image: Shape, size: Shape, stride: Shape) -> Shape:
    places = tuple((n - k) // s + 1 for n, k, s in zip(image[-2:], size, stride, strict=True))
    if min(places) < 1:
        raise MisfitError("window")
    return places


class Conv2d(Bilinear, name="conv2d"):
    """A is [samples ×] channels × rows × columns, and B is kernels × channels × rows × columns.
    Or both are plain matrices. With each window as a column, it is a matrix product."""

    def __init__(self, stride: Shape, padding: Shape) -> None:
        self.stride, self.padding = stride, padding

    def padded_shape(self, image: Shape) -> Shape:
        return (*image[:-2], *(n + 2 * p for n, p in zip(image[-2:], self.padding, strict=True)))

    def shape(self, shapes: Sequence[Shape]) -> Shape:
        image, kernel = shapes
        has_channels = len(image) in (3, 4) and len(kernel) == 4 and image[-3] == kernel[1]
        if not has_channels and (len(image), len(kernel)) != (2, 2):
            raise MisfitError("channels")
        places = _places(self.padded_shape(image), kernel[-2:], self.stride)
        return (*image[:-3], *kernel[:-3], *places)

    def room(self, shapes: Sequence[Shape]) -> int:
        columns = self.products(shapes) // prod(shapes[1][:-3])
        return super().room(shapes) + columns + prod(self.padded_shape(shapes[0]))

    def products(self, shapes: Sequence[Shape]) -> int:
        return prod(self.shape(shapes)) * prod(shapes[1][-3:])

    def prepare(self) -> None:
        self.padded = np.zeros(self.padded_shape(self.A.shape))
        (rows, columns), (top, left) = self.A.shape[-2:], self.padding
        self.inner = ..., slice(top, top + rows), slice(left, left + columns)
        samples, depth = prod(self.A.shape[:-3]), prod(self.B.shape[-3:])
        images = (samples, prod(self.A.shape[-3:-2]), *self.padded.shape[-2:])
        windows = windows_of(images, self.B.shape[-2:], self.stride)
        self.cells = windows.transpose(0, 1, 4, 5, 2, 3).reshape(samples, depth, -1)
        self.K = self.B.reshape(-1, depth)
        self.y, self.dy = (x.reshape(samples, len(self.K), -1) for x in (self.Y, self.dY))

    def forward(self) -> None:
        self.padded[self.inner] = self.A
        self.columns = self.padded.take(self.cells)
        np.matmul(self.K, self.columns, self.y)  # Y = K · columns

    def back(self, i: int) -> Array:
        if i:  # dK = dY · columnsᵀ, over all samples
            return np.tensordot(self.dy, self.columns, ((0, 2), (0, 2))).reshape(self.B.shape)
        return added_at(self.cells, self.K.T @ self.dy, self.padded.shape)[self.inner]


class MaxPool2d(Function, name="max_pool2d"):
    def __init__(self, size: Shape, stride: Shape) -> None:
        self.size, self.stride = size, stride

    def shape(self, shapes: Sequence[Shape]) -> Shape:
        if len(shapes[0]) not in (2, 3, 4):
            raise MisfitError("window")
        return (*shapes[0][:-2], *_places(shapes[0], self.size, self.stride))

    def room(self, shapes: Sequence[Shape]) -> int:
        return super().room(shapes) * (1 + prod(self.size))

    def prepare(self) -> None:
        self.cells = windows_of(self.A.shape, self.size, self.stride).reshape(self.Y.size, -1)
        self.rows = np.arange(self.Y.size)

    def forward(self) -> None:
        self.winners = self.cells[self.rows, self.A.take(self.cells).argmax(1)]  # a tie: the first
        self.Y.flat[:] = self.A.take(self.winners)

    def back(self, i: int) -> Array:
        return added_at(self.winners, self.dY, self.A.shape)

    def branches(self) -> Array:
        return np.asarray(self.winners, float)

    def is_at_kink(self) -> bool:
        return bool((self.A.take(self.cells) == self.Y.reshape(-1, 1)).sum() > self.Y.size)

"""Softmax along any axis, its logarithm, and cross-entropy from scores and labels."""

from collections.abc import Sequence

import numpy as np

from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.graph import Tensor
from backprop_explorer.engine.operations import activations
from backprop_explorer.engine.operations.function import Function, MisfitError, Shape


def log_softmax(Z: Array, axis: int) -> Array:
    shifted = Z - np.maximum.reduce(Z, axis, keepdims=True)  # so that no exp overflows
    logs: Array = shifted - np.log(np.add.reduce(np.exp(shifted), axis, keepdims=True))
    return logs


class AlongAnAxis(Function):
    def __init__(self, axis: int) -> None:
        self.axis = axis


class Softmax(AlongAnAxis, name="softmax"):
    def prepare(self) -> None:
        def as_units(x: Array) -> Array:
            return x.swapaxes(self.axis, -1)[..., None]

        self.dA = np.empty_like(self.A)
        z, a = (Tensor(*map(as_units, pair)) for pair in ((self.A, self.dA), (self.Y, self.dY)))
        self.g = activations.Softmax(z, a)

    def forward(self) -> None:
        self.g.forward()

    def back(self, i: int) -> Array:
        self.g.backward()
        return self.dA


class LogSoftmax(AlongAnAxis, name="log_softmax"):
    def forward(self) -> None:
        self.Y[...] = log_softmax(self.A, self.axis)  # y = a − ln Σ exp a

    def back(self, i: int) -> Array:
        total: Array = self.dY.sum(self.axis, keepdims=True)
        return self.dY - np.exp(self.Y) * total  # da = dy − softmax(a) Σ dy


class LabelledCrossEntropy(Function, name="cross_entropy"):
    """A has a row of scores for each label in B."""

    fixed = (1,)

    def shape(self, shapes: Sequence[Shape]) -> Shape:
        scores, labels = shapes
        if len(scores) not in (1, 2) or labels not in (scores[:-1], scores[:-1] or (1,)):
            raise MisfitError("labels")
        return ()

    def prepare(self) -> None:
        self.starts = np.arange(0, self.A.size, self.A.shape[-1])
        self.n: Array = np.array(float(len(self.starts)))

    def forward(self) -> None:
        self.log_p = log_softmax(self.A, -1)
        self.labelled = self.starts + self.B.astype(np.intp)
        self.Y[...] = -np.add.reduce(self.log_p.take(self.labelled)) / self.n  # y = −Σ ln p / n

    def back(self, i: int) -> Array:
        miss: Array = np.exp(self.log_p)
        miss.flat[self.labelled] -= 1
        return miss * (self.dY / self.n)  # da = dy (p − one-hot) / n

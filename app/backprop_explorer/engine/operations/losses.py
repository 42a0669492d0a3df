"""Each loss. It owns the output layer's dZ, which is the true derivative under every rule."""

from typing import ClassVar, Literal

import numpy as np

from backprop_explorer.engine.arrays import UNITS, Array
from backprop_explorer.engine.graph import Tensor
from backprop_explorer.engine.operations.activations import Activation

LOSSES: dict[str, type["Loss"]] = {}

Reduction = Literal["mean", "sum"]  # how the samples' losses become one
SUM_TOLERANCE = 1e-6  # how far from 1 the targets of a softmax may add up


def sample_weight(reduction: Reduction, m: int) -> float:
    return 1 / m if reduction == "mean" else 1.0


def reduced(losses: Array, reduction: Reduction) -> Array:
    divisor = losses.shape[-1] if reduction == "mean" else 1
    return np.asarray((losses / divisor).sum(-1))  # divide first: the sum may overflow


class Loss:
    """The last operation: the output's activation g, and the loss against the targets Y.
    Backward needs no value of the loss, so forward stops at A and `per_sample` goes on from there.
    Backward also leaves the miss A − Y, which is what the ratio rules share out."""

    name: ClassVar[str]
    output: ClassVar[str | None] = None  # the activation that the output layer must have
    Y: Array

    def __init_subclass__(cls, name: str) -> None:
        cls.name, LOSSES[name] = name, cls

    def __init__(self, g: type[Activation], z: Tensor, a: Tensor) -> None:
        self.g, (self.A, self.miss) = g(z, a), a
        self.forward = self.g.forward

    def backward(self) -> None:
        raise NotImplementedError

    @staticmethod
    def terms(Z: Array, A: Array, Y: Array) -> Array:
        """Each output's part in the loss, before any factor."""
        raise NotImplementedError

    @staticmethod
    def da(Z: Array, A: Array, Y: Array) -> Array:
        """∂L/∂a of each output. It may overflow, which does no harm to dZ."""
        raise NotImplementedError

    @staticmethod
    def total(terms: Array) -> Array:
        return np.asarray(terms.sum(UNITS))

    @classmethod
    def per_sample(cls, Z: Array, A: Array, Y: Array) -> Array:
        return cls.total(cls.terms(Z, A, Y))


class HalfSquaredError(Loss, name="half_squared_error"):
    @staticmethod
    def terms(Z: Array, A: Array, Y: Array) -> Array:
        return np.square(Y - A)

    @staticmethod
    def total(terms: Array) -> Array:
        return np.asarray(terms.sum(UNITS) / 2)  # L = ½ Σ (y − a)²

    @staticmethod
    def da(Z: Array, A: Array, Y: Array) -> Array:
        return A - Y

    def backward(self) -> None:
        np.subtract(self.A, self.Y, self.miss)  # da = a − y
        self.g.backward()


class SquaredError(HalfSquaredError, name="squared_error"):
    @staticmethod
    def total(terms: Array) -> Array:
        return np.asarray(terms.sum(UNITS))  # L = Σ (y − a)²

    @staticmethod
    def da(Z: Array, A: Array, Y: Array) -> Array:
        return 2 * (A - Y)

    def backward(self) -> None:
        np.subtract(self.A, self.Y, self.miss)  # which stays unscaled, so dA is a new array
        self.g.dA = self.da(self.g.Z, self.A, self.Y)
        self.g.backward()


class MeanSquaredError(SquaredError, name="mean_squared_error"):
    @staticmethod
    def total(terms: Array) -> Array:
        return np.asarray(terms.mean(UNITS))  # L = (1/n) Σ (y − a)²

    @staticmethod
    def da(Z: Array, A: Array, Y: Array) -> Array:
        return np.asarray((A - Y) * (2 / A.shape[UNITS]))


class BinaryCrossEntropy(Loss, name="binary_cross_entropy"):
    output = "sigmoid"

    @staticmethod
    def terms(Z: Array, A: Array, Y: Array) -> Array:
        # −y ln a − (1 − y) ln(1 − a), from z, since a rounds to 0 or 1: −ln a = ln(1 + exp(−z)).
        shared = np.log1p(np.exp(-np.abs(Z)))
        return np.asarray(shared + Y * np.maximum(-Z, 0) + (1 - Y) * np.maximum(Z, 0))

    @staticmethod
    def da(Z: Array, A: Array, Y: Array) -> Array:
        # −y / a + (1 − y) / (1 − a), from z: 1 / a = 1 + exp(−z).
        return _weighted(1 - Y, 1 + np.exp(Z)) - _weighted(Y, 1 + np.exp(-Z))

    def backward(self) -> None:
        # The logarithm's derivative cancels the activation's.
        self.g.dZ[...] = np.subtract(self.A, self.Y, self.miss)  # dz = a − y


class CrossEntropy(Loss, name="cross_entropy"):
    output = "softmax"

    @staticmethod
    def terms(Z: Array, A: Array, Y: Array) -> Array:
        # −y ln a, from z: −ln a = ln Σ exp z − z, shifted so a sure answer keeps its tiny loss.
        shifted = Z - Z.max(UNITS, keepdims=True)
        others = np.exp(shifted, where=shifted < 0, out=np.zeros_like(Z)).sum(UNITS, keepdims=True)
        ties = (shifted == 0).sum(UNITS, keepdims=True) - 1
        return np.asarray(Y * (np.log1p(others + ties) - shifted))

    @staticmethod
    def da(Z: Array, A: Array, Y: Array) -> Array:
        return 0 - _weighted(Y, 1 / A)  # −y / a

    def backward(self) -> None:
        self.g.dZ[...] = np.subtract(self.A, self.Y, self.miss)  # dz = a − y


def _weighted(weights: Array, values: Array) -> Array:
    """A term that has no weight is 0, even where it overflows."""
    return np.multiply(weights, values, where=weights != 0, out=np.zeros_like(values))

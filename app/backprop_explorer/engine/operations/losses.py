"""Each loss. It owns the output layer's dZ, which is the true derivative under every rule."""

from typing import ClassVar

import numpy as np

from backprop_explorer.engine.arrays import UNITS, Array
from backprop_explorer.engine.graph import Tensor
from backprop_explorer.engine.operations.activations import Activation

LOSSES: dict[str, type["Loss"]] = {}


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

    def backward(self) -> None:
        np.subtract(self.A, self.Y, self.miss)  # da = a − y
        self.g.backward()


class MeanSquaredError(HalfSquaredError, name="mean_squared_error"):
    @staticmethod
    def total(terms: Array) -> Array:
        return np.asarray(terms.mean(UNITS))  # L = (1/n) Σ (y − a)²

    def backward(self) -> None:
        np.subtract(self.A, self.Y, self.miss)  # which stays unscaled, so dA is a new array
        self.g.dA = self.miss * (2 / self.A.shape[UNITS])  # da = (2/n) (a − y)
        self.g.backward()


class BinaryCrossEntropy(Loss, name="binary_cross_entropy"):
    output = "sigmoid"

    @staticmethod
    def terms(Z: Array, A: Array, Y: Array) -> Array:
        # −y ln a − (1 − y) ln(1 − a), from z, since a rounds to 0 or 1: −ln a = ln(1 + exp(−z)).
        shared = np.log1p(np.exp(-np.abs(Z)))
        return np.asarray(shared + Y * np.maximum(-Z, 0) + (1 - Y) * np.maximum(Z, 0))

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

    def backward(self) -> None:
        self.g.dZ[...] = np.subtract(self.A, self.Y, self.miss)  # dz = a − y

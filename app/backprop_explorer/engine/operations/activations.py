"""Each activation: forward is A = g(Z), and backward is dZ = dA * g′(Z)."""

import math
from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np

from backprop_explorer.engine.arrays import ONE, UNITS, ZERO, Array
from backprop_explorer.engine.graph import Tensor

ACTIVATIONS: dict[str, type["Activation"]] = {}


class Activation:
    """A subclass that gives a `name` can be chosen by it."""

    name: ClassVar[str]
    has_kink: ClassVar[bool] = False
    elementwise: ClassVar[bool] = True

    def __init_subclass__(cls, name: str = "") -> None:
        if name:
            cls.name, ACTIVATIONS[name] = name, cls

    def __init__(self, z: Tensor, a: Tensor) -> None:
        (self.Z, self.dZ), (self.A, self.dA) = z, a

    def forward(self) -> None:
        raise NotImplementedError

    def backward(self) -> None:
        raise NotImplementedError

    @classmethod
    def at(cls, Z: Array) -> "Activation":
        """Run forward on arrays of its own, with 1s as the gradient from above."""
        g = cls(Tensor(Z, np.empty_like(Z)), Tensor(np.empty_like(Z), np.ones_like(Z)))
        g.forward()
        return g

    @classmethod
    def slope(cls, Z: Array) -> Array:
        """∂a/∂z of each unit."""
        (g := cls.at(Z)).backward()
        return g.dZ


class Sigmoid(Activation, name="sigmoid"):
    def forward(self) -> None:
        np.reciprocal(ONE + np.exp(-self.Z), self.A)  # a = 1 / (1 + exp(−z))

    def backward(self) -> None:
        # 1 − a is taken as 1 / (1 + exp z), which keeps its digits where a rounds to 1.
        np.divide(self.dA * self.A, ONE + np.exp(self.Z), self.dZ)  # dz = da a (1 − a)


class Tanh(Activation, name="tanh"):
    def forward(self) -> None:
        np.tanh(self.Z, self.A)  # a = tanh z

    def backward(self) -> None:
        # 1 − a² is taken as 1 / cosh² z, for the same reason.
        np.divide(self.dA, np.square(np.cosh(self.Z)), self.dZ)  # dz = da (1 − a²)


class ReLU(Activation, name="relu"):
    has_kink = True

    def forward(self) -> None:
        np.maximum(self.Z, ZERO, out=self.A)  # a = max(0, z)

    def backward(self) -> None:
        np.multiply(self.dA, np.sign(self.A), self.dZ)  # dz = da where z > 0, else 0


class LeakyReLU(Activation, name="leaky_relu"):
    has_kink = True
    leak = np.array(0.01)

    def forward(self) -> None:
        np.maximum(self.Z, self.leak * self.Z, out=self.A)  # a = max(0.01 z, z)

    def backward(self) -> None:
        slope = np.maximum(np.sign(self.Z), self.leak)
        np.multiply(self.dA, slope, self.dZ)  # dz = da where z > 0, else 0.01 da


class Softplus(Activation, name="softplus"):
    def forward(self) -> None:
        np.logaddexp(ZERO, self.Z, self.A)  # a = ln(1 + exp z)

    def backward(self) -> None:
        np.divide(self.dA, ONE + np.exp(-self.Z), self.dZ)  # dz = da / (1 + exp(−z))


class GELU(Activation, name="gelu"):
    """Φ is the standard normal distribution, and φ its density."""

    erfc = np.frompyfunc(math.erfc, 1, 1)  # NumPy has none

    def forward(self) -> None:
        self.Phi = np.asarray(self.erfc(self.Z / -math.sqrt(2)), float) / 2
        np.multiply(self.Z, self.Phi, self.A)  # a = z Φ(z)

    def backward(self) -> None:
        phi = np.exp(np.square(self.Z) / -2) / math.sqrt(2 * math.pi)
        np.multiply(self.dA, self.Phi + self.Z * phi, self.dZ)  # dz = da (Φ(z) + z φ(z))


class Sine(Activation, name="sin"):
    def forward(self) -> None:
        np.sin(self.Z, self.A)  # a = sin z

    def backward(self) -> None:
        np.multiply(self.dA, np.cos(self.Z), self.dZ)  # dz = da cos z


class Identity(Activation, name="identity"):
    def forward(self) -> None:
        self.A[...] = self.Z  # a = z

    def backward(self) -> None:
        self.dZ[...] = self.dA  # dz = da


class Softmax(Activation, name="softmax"):
    elementwise = False

    def forward(self) -> None:
        exps = np.exp(self.Z - self.Z.max(UNITS, keepdims=True))
        np.divide(exps, exps.sum(UNITS, keepdims=True), self.A)  # a = exp z / Σ exp z

    def backward(self) -> None:
        mean = (self.dA * self.A).sum(UNITS, keepdims=True)
        np.multiply(self.A, self.dA - mean, self.dZ)  # dz = (diag(a) − a aᵀ) da

    @classmethod
    def slope(cls, Z: Array) -> Array:
        """Only the diagonal of its Jacobian."""
        A = cls.at(Z).A
        return A * (1 - A)


# As the textbooks write them, and so as learners work them out: from a, and not from z.
SLOPES_FROM_OUTPUT: dict[str, Callable[[Any], Any]] = {
    "sigmoid": lambda a: a * (1 - a),
    "tanh": lambda a: 1 - a * a,
}

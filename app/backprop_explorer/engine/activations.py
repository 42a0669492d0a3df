"""Each activation g beside its derivative.

`forward(Z, A)` writes g(Z) into A, and `backward(dA, Z, A, dZ)` writes dA * g'(Z) into dZ.
A NumPy function's last argument is where its result goes.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from backprop_explorer.engine.arrays import ONE, UNITS, ZERO, Array

LEAK = np.array(0.01)


@dataclass(frozen=True, slots=True)
class Activation:
    name: str
    forward: Callable[[Array, Array], object]
    backward: Callable[[Array, Array, Array, Array], object]
    formula: str = ""  # g in LaTeX, in terms of $z
    slope_formula: str = ""  # g' in LaTeX, in terms of $z and $a
    far_slope_formula: str = ""  # g' where a shows as ±1, so that 1 − a would read as 0
    has_kink: bool = False
    elementwise: bool = True

    def __call__(self, Z: Array) -> Array:
        A = np.empty_like(Z)
        self.forward(Z, A)
        return A

    def slope(self, Z: Array) -> Array:
        """∂a/∂z of each unit. For softmax that is only the diagonal of the Jacobian."""
        A, slope = self(Z), np.empty_like(Z)
        if not self.elementwise:
            return A * (1 - A)
        self.backward(np.ones_like(Z), Z, A, slope)
        return slope


def sigmoid(Z: Array, A: Array) -> None:
    np.exp(-Z, A)
    A += ONE
    np.reciprocal(A, A)


def sigmoid_backward(dA: Array, Z: Array, A: Array, dZ: Array) -> None:
    # a (1 − a), with 1 − a taken as 1 / (1 + exp z): it keeps its digits where a rounds to 1.
    np.divide(dA * A, ONE + np.exp(Z), dZ)


def tanh_backward(dA: Array, Z: Array, A: Array, dZ: Array) -> None:
    # 1 − a², taken as 1 / cosh² z for the same reason.
    np.cosh(Z, dZ)
    np.square(dZ, dZ)
    np.divide(dA, dZ, dZ)


def relu(Z: Array, A: Array) -> None:
    np.maximum(Z, ZERO, out=A)


def relu_backward(dA: Array, Z: Array, A: Array, dZ: Array) -> None:
    np.multiply(dA, np.sign(A), dZ)


def leaky_relu(Z: Array, A: Array) -> None:
    np.maximum(Z, LEAK * Z, out=A)


def leaky_relu_backward(dA: Array, Z: Array, A: Array, dZ: Array) -> None:
    np.multiply(dA, np.maximum(np.sign(Z), LEAK), dZ)


def identity(Z: Array, A: Array) -> None:
    A[...] = Z


def identity_backward(dA: Array, Z: Array, A: Array, dZ: Array) -> None:
    dZ[...] = dA


def softmax(Z: Array, A: Array) -> None:
    np.exp(Z - Z.max(UNITS, keepdims=True), A)
    A /= A.sum(UNITS, keepdims=True)


def softmax_backward(dA: Array, Z: Array, A: Array, dZ: Array) -> None:
    # The Jacobian diag(a) − a aᵀ, applied to each sample's column.
    np.multiply(A, dA - (dA * A).sum(UNITS, keepdims=True), dZ)


def _step(below: str) -> str:
    return rf"\begin{{cases}} 1 & $z > 0 \\ {below} & $z \le 0 \end{{cases}}"


ACTIVATIONS = {
    g.name: g
    for g in (
        Activation(
            "sigmoid",
            sigmoid,
            sigmoid_backward,
            r"\frac{1}{1 + \exp(-$z)}",
            r"$a \times (1 - $a)",
            r"\frac{$a}{1 + \exp($z)}",
        ),
        Activation(
            "tanh", np.tanh, tanh_backward, r"\tanh($z)", "1 - {$a}^2", r"\frac{1}{\cosh($z)^2}"
        ),
        Activation("relu", relu, relu_backward, r"\max(0, $z)", _step("0"), has_kink=True),
        Activation(
            "leaky_relu",
            leaky_relu,
            leaky_relu_backward,
            r"\max(0.01 \times $z, $z)",
            _step("0.01"),
            has_kink=True,
        ),
        Activation("identity", identity, identity_backward, "$z", "1"),
        Activation(
            "softmax",
            softmax,
            softmax_backward,
            slope_formula=r"$a \times (1 - $a)",
            elementwise=False,
        ),
    )
}

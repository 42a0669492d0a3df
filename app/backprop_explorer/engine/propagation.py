"""The forward and backward passes. Tracing, comparing and training all run these two methods.

    forward    Z[l] = W[l] A[l−1] + b[l]        A[l] = g(Z[l])
    backward   dZ[l] = dA[l] * g'(Z[l])         dA[l−1] = S[l]ᵀ (dZ[l] or dA[l], by the rule)
               dW[l] = (1/m) dZ[l] A[l−1]ᵀ      db[l] = (1/m) Σ dZ[l]

dA holds −E, the negated per-unit error. Under the gradient rule S = W, and below the output dA
is the true derivative; at the output it is A − Y under every rule.

On a small network the time goes into calling NumPy, not into arithmetic. Two things follow:
- A Pass makes its arrays once, and `dot(P, Q, R)` writes the product P Q into R.
- A bias is the weight on an input that is always 1. With Wb = [W b], and A1 = A over a row of
  ones, Wb A1 is W A + b and dZ A1ᵀ is [dW db], each in one product.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from backprop_explorer.engine.activations import Activation
from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.losses import Loss
from backprop_explorer.engine.network import Network
from backprop_explorer.engine.rules import Rule


@dataclass(frozen=True, slots=True)
class Block:
    """One layer's part in a pass. Z and A1_prev are the cache that forward leaves for backward."""

    g: Activation
    W: Array
    Wb: Array
    A1_prev: Array
    Z: Array
    A: Array
    dA: Array
    dZ: Array
    dZ_T: Array
    dWb_T: Array
    dA_prev: Array


class Pass:
    """Room for m samples to go through a network. It follows changes to the network's weights."""

    def __init__(self, network: Network, m: int) -> None:
        stack = network.parameters.shape[:-1]
        A1 = [np.ones((*stack, n + 1, m)) for n in network.sizes]
        self.A = [with_ones[..., :-1, :] for with_ones in A1]
        self.dA = [np.empty((*stack, n, m)) for n in network.sizes]
        self.Z = {l: np.empty_like(self.dA[l]) for l in network.layers}
        self.dZ = {l: np.empty_like(self.dA[l]) for l in network.layers}
        self.gradient = network.holding(np.empty_like(network.parameters))
        self.blocks = [
            Block(
                g=network.g[l],
                W=network.W[l],
                Wb=network.Wb[l],
                A1_prev=A1[l - 1],
                Z=self.Z[l],
                A=self.A[l],
                dA=self.dA[l],
                dZ=self.dZ[l],
                dZ_T=self.dZ[l].mT,
                dWb_T=self.gradient.Wb[l].mT,
                dA_prev=self.dA[l - 1],
            )
            for l in network.layers
        ]
        self.first, self.output = self.blocks[0], self.blocks[-1]
        self.one_over_m = np.array(1 / m)
        # The same product: `dot` starts three times faster, but only `matmul` takes stacks.
        self.dot: Callable[[Array, Array, Array], object] = np.matmul if stack else np.ndarray.dot

    def forward(self, X: Array) -> Array:
        dot = self.dot
        self.A[0][...] = X
        for layer in self.blocks:
            dot(layer.Wb, layer.A1_prev, layer.Z)
            layer.g.forward(layer.Z, layer.A)
        return self.output.A

    def backward(self, Y: Array, loss: Loss, rule: Rule, *, to_inputs: bool = False) -> Array:
        """The flat gradient. The inputs' own error changes no weight, so it is left to ask for."""
        dot, output = self.dot, self.output
        np.subtract(output.A, Y, output.dA)
        loss.backward(output.g, output.dA, output.Z, output.A, output.dZ)
        for layer in reversed(self.blocks):
            if layer is not output:
                layer.g.backward(layer.dA, layer.Z, layer.A, layer.dZ)
            dot(layer.A1_prev, layer.dZ_T, layer.dWb_T)  # (dZ A1ᵀ)ᵀ, the way it is stored
            if layer is not self.first or to_inputs:
                carried = layer.dZ if rule.carries_dz else layer.dA
                dot(rule.shares(layer.W).mT, carried, layer.dA_prev)
        gradient = self.gradient.parameters
        gradient *= self.one_over_m
        return gradient

    def losses(self, Y: Array, loss: Loss) -> Array:
        """Each sample's loss in the latest forward pass."""
        return loss.per_sample(self.output.Z, self.output.A, Y)

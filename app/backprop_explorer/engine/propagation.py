"""A network as a graph of operations. Tracing, comparing and training all run this."""

import numpy as np

from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.graph import Graph, Operation, Tensor
from backprop_explorer.engine.network import Network
from backprop_explorer.engine.operations.dense import Dense, SharingDense
from backprop_explorer.engine.operations.losses import (
    HalfSquaredError,
    Loss,
    Reduction,
    sample_weight,
)
from backprop_explorer.engine.rules import GRADIENT, Rule


class Pass:
    """Room for m samples to go through a network. It follows changes to the network's weights.

    Under the gradient rule, a hidden layer's dA is ∂L/∂A. Under every rule it is −E, the negated
    error, and at the output that is A − Y. The inputs' dA changes no weight: see `to_inputs`.
    """

    def __init__(
        self,
        network: Network,
        m: int,
        loss: type[Loss] = HalfSquaredError,
        rule: Rule = GRADIENT,
        *,
        reduction: Reduction = "mean",
        to_inputs: bool = False,
    ) -> None:
        stack = network.parameters.shape[:-1]
        self.A1 = [np.ones((*stack, n + 1, m)) for n in network.sizes]  # A over a row of ones
        self.A = [A1[..., :-1, :] for A1 in self.A1]
        self.dA = [np.empty((*stack, n, m)) for n in network.sizes]
        self.Z = {l: np.empty_like(self.dA[l]) for l in network.layers}
        self.dZ = {l: np.empty_like(self.dA[l]) for l in network.layers}
        self.gradient = network.with_parameters(np.empty_like(network.parameters))
        self.sample_weight = np.array(sample_weight(reduction, m))  # 1/m, for a mean

        z = {l: Tensor(self.Z[l], self.dZ[l]) for l in network.layers}
        a = {l: Tensor(self.A[l], self.dA[l]) for l in network.layers}

        def dense(l: int) -> Dense:
            parameters = Tensor(network.Wb[l], self.gradient.Wb[l])
            dA_before = self.dA[l - 1] if l > 1 or to_inputs else None
            if rule is GRADIENT:
                return Dense(parameters, self.A1[l - 1], dA_before, z[l])
            carried = self.dZ[l] if rule.carries_dz else self.dA[l]
            return SharingDense(parameters, self.A1[l - 1], dA_before, z[l], rule.shares, carried)

        # Sums, activation, sums, activation, …, sums, loss.
        *hidden, L = network.layers
        operations: list[Operation] = []
        for l in hidden:
            operations += [dense(l), network.g[l](z[l], a[l])]
        self.loss = loss(network.g[L], z[L], a[L])
        self.graph = Graph([*operations, dense(L), self.loss])
        self.outputs = self.A[L]

    def forward(self, X: Array) -> None:
        self.A[0][...] = X
        self.graph.forward()

    def backward(self, Y: Array) -> Array:
        """The gradient of the batch's loss, laid out like the network's parameters."""
        self.loss.Y = Y
        self.graph.backward()
        gradient = self.gradient.parameters
        gradient *= self.sample_weight
        return gradient

    def losses(self, Y: Array) -> Array:
        """Each sample's loss in the latest forward pass."""
        return self.loss.per_sample(self.loss.g.Z, self.outputs, Y)

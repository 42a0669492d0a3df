"""A network as a graph of operations. Tracing, comparing and training all run this."""

import numpy as np

from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.graph import Graph, Operation, Tensor
from backprop_explorer.engine.network import Network
from backprop_explorer.engine.operations.dense import Dense, SharingDense
from backprop_explorer.engine.operations.losses import HalfSquaredError, Loss
from backprop_explorer.engine.rules import GRADIENT, Rule


class Pass:
    """Room for m samples to go through a network. It follows changes to the network's weights.

    dA holds −E, the negated error. Under the gradient rule that is the true derivative below the
    output; at the output it is A − Y. The inputs' own dA changes no weight: see `to_inputs`.
    """

    def __init__(
        self,
        network: Network,
        m: int,
        loss: type[Loss] = HalfSquaredError,
        rule: Rule = GRADIENT,
        *,
        to_inputs: bool = False,
    ) -> None:
        stack, L = network.parameters.shape[:-1], network.depth
        self.A1 = [np.ones((*stack, n + 1, m)) for n in network.sizes]  # A over a row of ones
        self.A = [A1[..., :-1, :] for A1 in self.A1]
        self.dA = [np.empty((*stack, n, m)) for n in network.sizes]
        self.Z = {l: np.empty_like(self.dA[l]) for l in network.layers}
        self.dZ = {l: np.empty_like(self.dA[l]) for l in network.layers}
        self.gradient = network.with_parameters(np.empty_like(network.parameters))
        self.one_over_m = np.array(1 / m)

        operations: list[Operation] = []
        for l in network.layers:
            parameters = Tensor(network.Wb[l], self.gradient.Wb[l])
            z, a = Tensor(self.Z[l], self.dZ[l]), Tensor(self.A[l], self.dA[l])
            before = self.A1[l - 1], self.dA[l - 1] if l > 1 or to_inputs else None
            if rule is GRADIENT:
                operations.append(Dense(parameters, *before, z))
            else:
                carried = z.gradient if rule.carries_dz else a.gradient
                operations.append(SharingDense(parameters, *before, z, rule.shares, carried))
            if l < L:
                operations.append(network.g[l](z, a))
        self.loss = loss(network.g[L], z, a)
        self.graph, self.outputs = Graph([*operations, self.loss]), self.A[L]

    def forward(self, X: Array) -> None:
        self.A[0][...] = X
        self.graph.forward()

    def backward(self, Y: Array) -> Array:
        """The gradient of the mean loss, laid out like the network's parameters."""
        self.loss.Y = Y
        self.graph.backward()
        gradient = self.gradient.parameters
        gradient *= self.one_over_m
        return gradient

    def losses(self, Y: Array) -> Array:
        """Each sample's loss in the latest forward pass."""
        return self.loss.per_sample(self.loss.g.Z, self.outputs, Y)

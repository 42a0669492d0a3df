"""A program as the engine's list of operations, over arrays that are made once."""

import numpy as np

from backprop_explorer.engine.arrays import ZERO, Array
from backprop_explorer.engine.graph import Graph, Tensor
from backprop_explorer.engine.operations.function import Function
from backprop_explorer.graphs.program import Program


class Circuit:
    """Its leaves are views of `parameters`, and their gradients of `gradient`. The other lists
    are by node. Without `to_data`, only the gradients that lead to a leaf are worked out."""

    def __init__(self, program: Program, upstream: Array, *, to_data: bool = False) -> None:
        count = sum(leaf.size for leaf in program.leaves)
        self.parameters, self.gradient = np.empty(count), np.zeros(count)
        self.values: list[Array] = []
        self.gradients: list[Array] = []
        self.operations: dict[int, Function] = {}

        start = 0
        for node in program.nodes:
            if node.role == "leaf":
                own, start = slice(start, start + node.size), start + node.size
                value, gradient = (
                    x[own].reshape(node.shape) for x in (self.parameters, self.gradient)
                )
                value[...] = node.given
            else:
                value = (
                    np.empty(node.shape)
                    if node.given is None
                    else np.asarray(node.given, order="C")
                )
                is_idle = node.role == "constant" and node is not program.output
                gradient = ZERO if is_idle else np.zeros(node.shape)
            if node.function:
                inputs = [self.values[x.number] for x in node.inputs]
                self.operations[node.number] = node.function.on(Tensor(value, gradient), inputs)
            self.values.append(value)
            self.gradients.append(gradient)

        for number, uses in enumerate(program.uses):
            if to_data or program.needs_gradient[number]:
                for later, (user, place) in enumerate(reversed(uses)):
                    self.operations[user.number].send(
                        place, self.gradients[number], is_fork=later > 0
                    )

        self.gradients[program.output.number][...] = upstream
        self._output, self._upstream = self.values[program.output.number].ravel(), upstream.ravel()
        self.graph = Graph(list(self.operations.values()))

    def forward(self) -> float:
        """Gives what descent lowers: the output or, of an array, Σ upstream × output."""
        self.graph.forward()
        return float(self._output.dot(self._upstream))

"""Backpropagation: run the operations in order, and then run them in reverse."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from backprop_explorer.engine.arrays import Array


class Tensor(NamedTuple):
    """A value, and room for the loss's gradient with respect to it."""

    value: Array
    gradient: Array


class Operation(Protocol):
    def forward(self) -> None:
        """From its inputs' values to its output's value."""

    def backward(self) -> None:
        """From its output's gradient to its inputs' gradients, by the chain rule."""


class Graph:
    """A static list of operations, each after those that make its inputs."""

    def __init__(self, operations: Sequence[Operation]) -> None:
        self._forwards = [operation.forward for operation in operations]
        self._backwards = [operation.backward for operation in reversed(operations)]

    def forward(self) -> None:
        for forward in self._forwards:
            forward()

    def backward(self) -> None:
        for backward in self._backwards:
            backward()

"""The update W := W − α dW, with its penalties and its optimiser."""

from dataclasses import dataclass

import numpy as np

from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.losses import Loss
from backprop_explorer.engine.network import Network
from backprop_explorer.engine.optimizers import OPTIMIZERS, Optimizer
from backprop_explorer.engine.rules import Rule


@dataclass(frozen=True)
class Method:
    """How a network learns."""

    loss: Loss
    rule: Rule
    learning_rate: float
    train_biases: bool = True
    optimizer: Optimizer = OPTIMIZERS["sgd"]
    l1: float = 0.0  # the penalty l1 Σ|w|
    l2: float = 0.0  # the penalty ½ l2 Σw²


@dataclass(frozen=True)
class Memory:
    """What an optimiser carries from one update to the next."""

    moments: tuple[Array, ...] = ()
    updates: int = 0

    @classmethod
    def blank(cls, network: Network, optimizer: Optimizer) -> "Memory":
        return cls(tuple(np.zeros_like(network.parameters) for _ in optimizer.moments))


class Updater:
    """Steps its own copy of a network, in place."""

    def __init__(self, network: Network, method: Method, memory: Memory) -> None:
        self.network, self.method = network.copy(), method
        self.moments = [moment.copy() for moment in memory.moments]
        self.updates = memory.updates
        self.rate = np.array(method.learning_rate)
        if not method.train_biases:
            self.rate = self.rate * self.network.is_weight

    def step(self, gradient: Array) -> Array:
        """Add the penalties to `gradient`, move the network against it, and say by how much."""
        method, parameters = self.method, self.network.parameters
        if method.l1:
            gradient += method.l1 * np.sign(parameters * self.network.is_weight)
        if method.l2:
            gradient += method.l2 * (parameters * self.network.is_weight)
        if not method.train_biases:
            gradient *= self.network.is_weight  # so that a frozen bias gathers no momentum
        self.updates += 1
        move: Array = self.rate * method.optimizer.direction(gradient, self.moments, self.updates)
        parameters -= move
        return move

    def memory(self) -> Memory:
        return Memory(tuple(moment.copy() for moment in self.moments), self.updates)

"""The update W := W − α dW, with its penalties and its optimiser."""

from dataclasses import dataclass

import numpy as np

from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.network import Network
from backprop_explorer.engine.operations.losses import Loss, Reduction
from backprop_explorer.engine.optimizers import OPTIMIZERS, Optimizer
from backprop_explorer.engine.propagation import Pass
from backprop_explorer.engine.rules import Rule


@dataclass(frozen=True)
class LearningSettings:
    """How a network learns."""

    loss: type[Loss]
    rule: Rule
    learning_rate: float
    train_biases: bool = True
    optimizer: Optimizer = OPTIMIZERS["sgd"]
    l1: float = 0.0  # the penalty l1 Σ|w|
    l2: float = 0.0  # the penalty ½ l2 Σw²
    momentum: float = 0.9
    reduction: Reduction = "mean"

    @property
    def has_penalty(self) -> bool:
        return bool(self.l1 or self.l2)

    def penalty(self, network: Network) -> float:
        if not self.has_penalty:
            return 0.0
        weights = network.parameters * network.is_weight
        return float(self.l1 * np.abs(weights).sum() + self.l2 * (weights @ weights) / 2)

    def pass_through(self, network: Network, m: int, *, to_inputs: bool = False) -> Pass:
        return Pass(network, m, self.loss, self.rule, reduction=self.reduction, to_inputs=to_inputs)


@dataclass(frozen=True)
class OptimizerState:
    """What an optimiser carries from one update to the next."""

    moments: tuple[Array, ...] = ()
    updates: int = 0

    @classmethod
    def blank(cls, network: Network, optimizer: Optimizer) -> "OptimizerState":
        return cls(tuple(np.zeros_like(network.parameters) for _ in optimizer.moments))


class Updater:
    """Steps its own copy of a network, in place."""

    def __init__(
        self, network: Network, settings: LearningSettings, optimizer_state: OptimizerState
    ) -> None:
        self.network, self.settings = network.copy(), settings
        self.moments = [moment.copy() for moment in optimizer_state.moments]
        self.updates = optimizer_state.updates
        self.rate = np.array(settings.learning_rate)
        if not settings.train_biases:
            self.rate = self.rate * self.network.is_weight

    def step(self, gradient: Array) -> Array:
        """Add the penalties to `gradient`, move the network against it, and say by how much."""
        settings, parameters = self.settings, self.network.parameters
        if settings.l1:
            gradient += settings.l1 * np.sign(parameters * self.network.is_weight)
        if settings.l2:
            gradient += settings.l2 * (parameters * self.network.is_weight)
        if not settings.train_biases:
            gradient *= self.network.is_weight  # so that a frozen bias gathers no momentum
        self.updates += 1
        move: Array = self.rate * settings.optimizer.direction(
            gradient, self.moments, self.updates, settings.momentum
        )
        parameters -= move
        return move

    def optimizer_state(self) -> OptimizerState:
        return OptimizerState(tuple(moment.copy() for moment in self.moments), self.updates)

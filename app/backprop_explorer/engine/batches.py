"""Which samples make the next batch. It depends on a few small numbers, so a run can resume."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from backprop_explorer.engine.randomness import seeded

Indices = NDArray[np.intp]


@dataclass(frozen=True)
class Position:
    step: int = 0  # updates made
    epoch: int = 0  # passes through the data completed
    row: int = 0  # samples used in this epoch


@dataclass(frozen=True)
class Batches:
    samples: int
    size: int
    seed: int
    shuffle: bool = True

    @property
    def per_epoch(self) -> int:
        return self.left_in_epoch(Position())

    @property
    def is_shuffled(self) -> bool:
        """A full batch keeps the data's own order."""
        return self.shuffle and self.size < self.samples

    def order(self, epoch: int) -> Indices:
        if not self.is_shuffled:
            return np.arange(self.samples)
        return seeded(self.seed, epoch).permutation(self.samples)

    def at(self, position: Position) -> Indices:
        return self.order(position.epoch)[position.row : position.row + self.size]

    def left_in_epoch(self, position: Position) -> int:
        return -((position.row - self.samples) // self.size)

    def after(self, position: Position, steps: int = 1) -> Position:
        left = self.left_in_epoch(position)
        if steps < left:
            return Position(position.step + steps, position.epoch, position.row + steps * self.size)
        epochs, rest = divmod(steps - left, self.per_epoch)
        return Position(position.step + steps, position.epoch + 1 + epochs, rest * self.size)

    def steps_to(self, position: Position, epoch: int) -> int:
        return max(0, self.left_in_epoch(position) + (epoch - position.epoch - 1) * self.per_epoch)

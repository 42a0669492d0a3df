"""How far a run has come. With the network, it is all that going on needs."""

from base64 import b64decode, b64encode
from typing import Annotated, Self

import numpy as np
from pydantic import Field

from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.batches import Position
from backprop_explorer.engine.network import Network
from backprop_explorer.engine.optimizers import OPTIMIZERS, Optimizer
from backprop_explorer.engine.update import OptimizerState
from backprop_explorer.experiments.validation import Model, one_of
from backprop_explorer.messages.errors import InputError

OptimizerName = Annotated[str, one_of(OPTIMIZERS)]
Count = Annotated[int, Field(ge=0, le=10**15)]


class State(Model):
    step: Count = 0
    epoch: Count = 0
    row: Count = 0
    """Samples used so far in this epoch."""
    optimizer: OptimizerName = "sgd"
    """Whose moments these are. Another optimiser starts afresh."""
    updates: Count = 0
    moments: Annotated[list[str], Field(max_length=2)] = []
    """Little-endian float64 in base64."""

    @classmethod
    def of(cls, position: Position, optimizer: Optimizer, optimizer_state: OptimizerState) -> Self:
        return cls(
            step=position.step,
            epoch=position.epoch,
            row=position.row,
            optimizer=optimizer.name,
            updates=optimizer_state.updates,
            moments=[packed(moment) for moment in optimizer_state.moments],
        )

    @property
    def position(self) -> Position:
        return Position(self.step, self.epoch, self.row)

    def optimizer_state(self, network: Network, optimizer: Optimizer) -> OptimizerState:
        if optimizer.name != self.optimizer or not self.updates:
            return OptimizerState.blank(network, optimizer)
        shape = (len(optimizer.moments), len(network.parameters))
        moments = unpacked(self.moments, shape)
        if not np.isfinite(moments).all():
            raise InputError("foreign_state", ("state", "moments"))
        return OptimizerState(tuple(moments), self.updates)


def packed(values: Array) -> str:
    return b64encode(values.astype("<f8").tobytes()).decode()


def unpacked(texts: list[str], shape: tuple[int, ...]) -> Array:
    try:
        joined = b"".join(b64decode(text, validate=True) for text in texts)
        return np.frombuffer(joined, "<f8").reshape(shape)
    except ValueError:
        raise InputError("foreign_state", ("state",)) from None

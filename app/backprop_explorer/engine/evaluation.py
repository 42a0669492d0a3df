"""A network, or a stack of them, over many samples."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from backprop_explorer.engine.arrays import UNITS, Array, ignore_overflow
from backprop_explorer.engine.network import Network
from backprop_explorer.engine.operations.losses import HalfSquaredError, Loss, reduced
from backprop_explorer.engine.propagation import Pass
from backprop_explorer.engine.update import LearningSettings

HELD_VALUES = 500_000  # samples go through in parts, so memory does not grow with the data


@dataclass(frozen=True)
class Evaluation:
    loss: Array  # one for each network of a stack
    outputs: Array  # samples are columns


def forward_in_parts(
    network: Network, inputs: Array, loss: type[Loss] = HalfSquaredError
) -> Iterator[tuple[slice, Pass]]:
    stack = network.parameters.size // network.parameters.shape[-1]
    most = max(1, HELD_VALUES // (stack * sum(network.sizes)))
    for start in range(0, len(inputs), most):
        rows = slice(start, start + most)
        run = Pass(network, len(inputs[rows]), loss)
        run.forward(inputs[rows].T)
        yield rows, run


@ignore_overflow
def predict(network: Network, inputs: Array) -> Array:
    return np.concatenate([run.outputs for _, run in forward_in_parts(network, inputs)], -1)


@ignore_overflow
def evaluate(
    network: Network, inputs: Array, targets: Array, settings: LearningSettings
) -> Evaluation:
    losses, outputs = [], []
    for rows, run in forward_in_parts(network, inputs, settings.loss):
        losses.append(run.losses(targets[rows].T))
        outputs.append(run.outputs)
    loss = reduced(np.concatenate(losses, -1), settings.reduction)
    return Evaluation(loss, np.concatenate(outputs, -1))


def classes_of(outputs: Array) -> NDArray[np.intp]:
    """One output says yes above ½. Of several, the largest wins."""
    if outputs.shape[UNITS] == 1:
        return (outputs[..., 0, :] > 0.5).astype(np.intp)
    classes: NDArray[np.intp] = outputs.argmax(UNITS)
    return classes


def accuracy(outputs: Array, targets: Array, *, exclusive: bool) -> Array:
    """Where the outputs are separate yes-or-no answers, a sample must have them all right."""
    if exclusive:
        is_right = classes_of(outputs) == classes_of(targets.T)
    else:
        is_right = ((outputs > 0.5) == (targets.T > 0.5)).all(UNITS)
    return np.asarray(is_right.mean(-1))

"""Many updates in a row. They are the trace's own forward, backward and update, and no more."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from backprop_explorer.engine.arrays import Array, ignore_overflow
from backprop_explorer.engine.batches import Batches, Position
from backprop_explorer.engine.network import Network
from backprop_explorer.engine.update import LearningSettings, OptimizerState, Updater

GATHERED_VALUES = 200_000  # shuffled rows are copied this many at a time, to stay in the cache


@dataclass(frozen=True)
class Snapshot:
    """All that a run needs to go on. The network may be a stack."""

    network: Network
    optimizer_state: OptimizerState
    position: Position


class Trainer:
    """`inputs` and `targets` have a row for each sample."""

    def __init__(
        self,
        start: Snapshot,
        settings: LearningSettings,
        inputs: Array,
        targets: Array,
        batches: Batches,
    ) -> None:
        self.updater, self.position = (
            Updater(start.network, settings, start.optimizer_state),
            start.position,
        )
        self.inputs, self.targets, self.batches = inputs, targets, batches
        sizes = {
            batches.size,
            batches.samples % batches.size,
            (batches.samples - start.position.row) % batches.size,
        }
        self.passes = {m: settings.pass_through(self.updater.network, m) for m in sizes if m}

    @ignore_overflow
    def advance(self, steps: int) -> Snapshot:
        update = self.updater.step
        for Xs, Ys in self._stretches(steps):
            run = self.passes[Xs.shape[-1]]
            for X, Y in zip(Xs, Ys, strict=True):
                run.forward(X)
                update(run.backward(Y))
        return Snapshot(self.updater.network.copy(), self.updater.optimizer_state(), self.position)

    def _stretches(self, steps: int) -> Iterator[tuple[Array, Array]]:
        """The next batches, with samples as columns, stacked where they are of one size."""
        batches, end = self.batches, self.position.step + steps
        most = max(1, GATHERED_VALUES // (batches.size * self.inputs.shape[1]))
        while (wanted := end - self.position.step) > 0:
            if batches.size == batches.samples and not self.position.row:
                count = wanted  # every epoch is the same batch
                X, Y = (
                    np.broadcast_to(v.T, (count, *v.T.shape)) for v in (self.inputs, self.targets)
                )
            else:
                rest = batches.order(self.position.epoch)[self.position.row :]
                m = min(batches.size, len(rest))
                count = min(wanted, most, len(rest) // m)
                rows = rest[: count * m].reshape(count, m)
                X, Y = (v.take(rows, 0).mT for v in (self.inputs, self.targets))
            self.position = batches.after(self.position, count)
            yield X, np.ascontiguousarray(Y) if Y.strides[0] else Y

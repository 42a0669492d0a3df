"""An experiment taken apart, so that it may be out of shape in the middle of a change."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.initialisers import INITIALISERS
from backprop_explorer.engine.network import ByLayer, Network
from backprop_explorer.engine.operations.activations import ACTIVATIONS
from backprop_explorer.engine.operations.losses import LOSSES
from backprop_explorer.engine.randomness import seeded
from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.experiments.limits import check_network
from backprop_explorer.experiments.networks import Layers
from backprop_explorer.experiments.state import State
from backprop_explorer.messages.errors import InputError


@dataclass
class Draft:
    """W, b and g go by the layer's number. X and Y are the batch in view, a sample a row."""

    source: Experiment
    W: ByLayer
    b: ByLayer
    g: dict[int, str]
    X: Array
    Y: Array
    loss: str
    initialiser: str
    seed: int
    notes: list[str] = field(default_factory=list)  # what else had to change

    @classmethod
    def of(cls, experiment: Experiment, initialiser: str, seed: int) -> "Draft":
        network, batch = experiment.network.built.copy(), experiment.batch
        return cls(
            source=experiment,
            W=network.W,
            b=network.b,
            g=dict(enumerate(experiment.network.activations, 1)),
            X=batch.inputs.copy(),
            Y=batch.targets.copy(),
            loss=experiment.loss,
            initialiser=initialiser,
            seed=seed,
        )

    @property
    def sizes(self) -> list[int]:
        return [self.W[1].shape[1], *map(len, self.W.values())]

    @property
    def depth(self) -> int:
        return len(self.W)

    def rearrange(self, order: Sequence[int]) -> None:
        """Layer 1, 2, … become copies of the layers with these numbers."""
        self.W = {l: self.W[old] for l, old in enumerate(order, 1)}
        self.b = {l: self.b[old] for l, old in enumerate(order, 1)}
        self.g = {l: self.g[old] for l, old in enumerate(order, 1)}

    def require_layer(self, l: int, first: int, last: int) -> None:
        if not first <= l <= last:
            raise InputError("no_such_layer", ("edit", "layer"), found=l, first=first, last=last)

    def reshape(self, l: int, units: int, inputs: int) -> None:
        """Keep the weights that still have a place, and draw the others."""
        check_network([inputs, units])
        random = seeded(self.seed, l - 1, units, inputs, len(self.W))
        W, b = INITIALISERS[self.initialiser](random, (units, inputs)), np.zeros(units)
        W = W.round(2) if inputs <= 10 else W  # small networks are worked by hand
        kept = self.W[l][:units, :inputs]
        W[: len(kept), : kept.shape[1]], b[: len(kept)] = kept, self.b[l][:units]
        self.W[l], self.b[l] = W, b

    def fit_targets(self) -> None:
        """Make the targets probabilities, where the loss needs that."""
        if LOSSES[self.loss].output == "softmax" and self.sizes[-1] == 1:
            # The only distribution over one class is 1, which would wipe every target out.
            self.loss, self.g[self.depth] = "binary_cross_entropy", "sigmoid"
            self.notes = ["binary_instead"]
        if not (output := LOSSES[self.loss].output):
            return
        Y = self.Y.clip(0, 1)
        if output == "softmax":
            Y[~Y.any(1)] = 1
            off = np.abs(Y.sum(1) - 1) > 1e-9
            Y[off] /= Y[off].sum(1, keepdims=True)
        if not np.array_equal(Y, self.Y):
            self.Y = Y
            self.notes.append(f"targets_{output}")

    def finished(self) -> Experiment:
        source, changes = self.source, dict[str, Any](loss=self.loss, state=self.source.state)
        check_network(self.sizes)
        names = [*self.g.values()]
        network = Network.of(
            [*self.W.values()], [*self.b.values()], [ACTIVATIONS[name] for name in names]
        )
        old = source.network.built
        is_reshaped = network.sizes != old.sizes
        if is_reshaped or not np.array_equal(network.parameters, old.parameters):
            changes["network"] = Layers.of(network)
        elif names != source.network.activations:
            changes["network"] = source.network.with_activations(names)
        if source.state and is_reshaped:
            changes["state"] = source.state.changed(updates=0, moments=[])
        batch = source.batch
        if not (np.array_equal(self.X, batch.inputs) and np.array_equal(self.Y, batch.targets)):
            changes |= self._with_own_data(changes["state"])
        return source.changed(**changes)

    def _with_own_data(self, state: State | None) -> dict[str, Any]:
        if len(self.source.batch) < len(self.source.data.loaded.train):
            self.notes.append("batch_only")
        data: dict[str, object] = {"inputs": self.X, "targets": self.Y}
        encoding = self.source.data.loaded.encoding
        if encoding and encoding.widths == (self.sizes[0], self.sizes[-1]):
            data["encoding"] = asdict(encoding)
        return {"data": data, "batch_size": None, "state": state and state.changed(row=0)}

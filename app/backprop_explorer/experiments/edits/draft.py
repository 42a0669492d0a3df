"""An experiment taken apart, so that it may be out of shape in the middle of a change."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from backprop_explorer.data.dataset import Samples
from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.initialisers import INITIALISERS
from backprop_explorer.engine.network import ByLayer, Network
from backprop_explorer.engine.operations.activations import ACTIVATIONS
from backprop_explorer.engine.operations.losses import LOSSES
from backprop_explorer.engine.randomness import seeded
from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.experiments.limits import check_network
from backprop_explorer.experiments.networks import Layers
from backprop_explorer.experiments.sources import InlineData
from backprop_explorer.experiments.state import State
from backprop_explorer.messages.errors import InputError


@dataclass
class Draft:
    """W, b and g go by the layer's number. X and Y have a sample a row: all the samples where
    they were given one by one, and otherwise the batch. `in_view` are the batch's rows."""

    source: Experiment
    W: ByLayer
    b: ByLayer
    g: dict[int, str]
    X: Array
    Y: Array
    in_view: list[int]
    has_targets: bool
    loss: str
    initialiser: str
    seed: int
    notes: list[str] = field(default_factory=list)  # what else had to change

    @classmethod
    def of(cls, experiment: Experiment, initialiser: str, seed: int) -> "Draft":
        network, samples = experiment.network.built.copy(), _edited_samples(experiment)
        is_whole, has_targets = (
            isinstance(experiment.data, InlineData),
            experiment.data.loaded.has_targets,
        )
        rows = experiment.batches.at(experiment.progress.position)
        return cls(
            source=experiment,
            W=network.W,
            b=network.b,
            g=dict(enumerate(experiment.network.activations, 1)),
            X=samples.inputs.copy(),
            Y=samples.targets.copy()
            if has_targets
            else np.zeros((len(samples), network.sizes[-1])),
            in_view=rows.tolist() if is_whole else list(range(len(rows))),
            has_targets=has_targets,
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

    def batch_size(self, samples: int) -> int:
        is_kept = isinstance(self.source.data, InlineData)
        return min(samples, (is_kept and self.source.batch_size) or samples)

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
            self.notes += [f"targets_{output}"] * self.has_targets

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
        was, Y = _edited_samples(source), self.Y if self.has_targets else self.Y[:, :0]
        if not (np.array_equal(self.X, was.inputs) and np.array_equal(Y, was.targets)):
            changes |= self._with_own_data(changes["state"])
        return source.changed(**changes)

    def _with_own_data(self, state: State | None) -> dict[str, Any]:
        source, Y = self.source, self.Y if self.has_targets else None
        data: dict[str, object] = {"inputs": self.X, "targets": Y}
        encoding, count = source.data.loaded.encoding, len(source.data.loaded.train)
        if encoding and self.has_targets and encoding.widths == (self.sizes[0], self.sizes[-1]):
            data["encoding"] = asdict(encoding)
        changes: dict[str, Any] = {"data": data}
        if len(_edited_samples(source)) < count:
            self.notes.append("batch_only")
            changes["batch_size"] = None
        if len(self.X) != count:
            changes["state"] = state and state.changed(row=0)
        return changes


def _edited_samples(experiment: Experiment) -> Samples:
    is_whole = isinstance(experiment.data, InlineData)
    return experiment.data.loaded.train if is_whole else experiment.batch

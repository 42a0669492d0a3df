"""Edits to a network's shape and functions. The weights that still have a place are kept."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from backprop_explorer.engine.activations import ACTIVATIONS
from backprop_explorer.engine.losses import LOSSES
from backprop_explorer.limits import check_batch, check_network
from backprop_explorer.messages import InputError
from backprop_explorer.teaching.edit.draft import Draft
from backprop_explorer.teaching.experiment import LossName
from backprop_explorer.teaching.experiment.networks import ActivationName
from backprop_explorer.teaching.validation import Index, Model


def resize(draft: Draft, l: int, units: int) -> None:
    sizes, depth = draft.sizes, len(draft.W)
    if units == sizes[l]:
        return
    sizes[l] = units
    check_network(sizes)
    check_batch(sizes, len(draft.X))
    for layer in (l, l + 1):
        if 1 <= layer <= depth:
            draft.reshape(layer - 1, sizes[layer], sizes[layer - 1])
    if l == 0:
        draft.X = np.pad(draft.X, ((0, 0), (0, units)))[:, :units]
    if l == depth:
        draft.Y = np.pad(draft.Y, ((0, 0), (0, units)))[:, :units]
        draft.fit_targets()


class Resize(Model):
    """Units are added or removed at the end of a layer. Layer 0 is the inputs."""

    action: Literal["resize"]
    layer: Index
    units: Annotated[int, Field(ge=1, le=10**9)]

    def apply(self, draft: Draft) -> None:
        draft.require_layer(self.layer, 0, len(draft.W))
        resize(draft, self.layer, self.units)


class AddLayer(Model):
    """A hidden layer that takes this number, as wide as the layer before it."""

    action: Literal["add_layer"]
    layer: Index

    def apply(self, draft: Draft) -> None:
        draft.require_layer(self.layer, 1, len(draft.W))
        index, sizes = self.layer - 1, draft.sizes
        check_network([*sizes[: index + 1], *sizes[index:]])
        like = draft.g[max(index - 1, 0)]
        draft.g.insert(index, like if ACTIVATIONS[like].elementwise else "sigmoid")
        draft.W.insert(index, np.empty((0, 0)))
        draft.b.insert(index, np.empty(0))
        draft.reshape(index, sizes[index], sizes[index])


class RemoveLayer(Model):
    action: Literal["remove_layer"]
    layer: Index

    def apply(self, draft: Draft) -> None:
        if not 1 <= self.layer < len(draft.W):
            raise InputError("hidden_only", ("edit", "layer"), layer=self.layer)
        index, sizes = self.layer - 1, draft.sizes
        del draft.W[index], draft.b[index], draft.g[index]
        draft.reshape(index, sizes[self.layer + 1], sizes[index])


class SetActivation(Model):
    """A cross-entropy loss follows the output's activation."""

    action: Literal["activation"]
    layer: Index
    name: ActivationName

    def apply(self, draft: Draft) -> None:
        draft.require_layer(self.layer, 1, len(draft.W))
        if self.layer < len(draft.W) and not ACTIVATIONS[self.name].elementwise:
            raise InputError("output_only", ("edit", "name"), layer=self.layer, name=self.name)
        draft.g[self.layer - 1] = self.name
        if LOSSES[draft.loss].output not in (None, draft.g[-1]):
            fitting = (name for name, loss in LOSSES.items() if loss.output == self.name)
            draft.loss = next(fitting, "half_squared_error")
            draft.notes.append("loss_changed")
            draft.fit_targets()


class SetLoss(Model):
    """The output's activation and the targets change where the loss needs that."""

    action: Literal["loss"]
    name: LossName

    def apply(self, draft: Draft) -> None:
        draft.loss, needed = self.name, LOSSES[self.name].output
        if needed and needed != draft.g[-1]:
            draft.g[-1] = needed
            draft.notes.append("output_changed")
        draft.fit_targets()


class Initialise(Model):
    """Draw every weight afresh, with the request's initialiser and seed."""

    action: Literal["initialise"]

    def apply(self, draft: Draft) -> None:
        recipe = {"sizes": draft.sizes, "activations": draft.g, "initialiser": draft.initialiser}
        draft.source = draft.source.changed(network=recipe | {"seed": draft.seed}, state=None)
        fresh = Draft.of(draft.source, draft.initialiser, draft.seed)
        draft.W, draft.b, draft.X, draft.Y = fresh.W, fresh.b, fresh.X, fresh.Y

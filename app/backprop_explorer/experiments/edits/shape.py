"""Edits to a network's shape and functions. The weights that still have a place are kept."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from backprop_explorer.data.limits import MAX_UNITS
from backprop_explorer.engine.operations.activations import ACTIVATIONS
from backprop_explorer.engine.operations.losses import LOSSES
from backprop_explorer.experiments.edits.draft import Draft
from backprop_explorer.experiments.experiment import LossName
from backprop_explorer.experiments.limits import check_answer, check_batch, check_network
from backprop_explorer.experiments.networks import ActivationName
from backprop_explorer.experiments.validation import Index, Model
from backprop_explorer.messages.errors import InputError


def resize(draft: Draft, l: int, units: int) -> None:
    sizes, depth = draft.sizes, draft.depth
    if units == sizes[l]:
        return
    sizes[l] = units
    check_network(sizes)
    check_batch(sizes, draft.batch_size(len(draft.X)))
    check_answer(len(draft.X) * (sizes[0] + sizes[-1]))
    for layer in (l, l + 1):
        if 1 <= layer <= depth:
            draft.reshape(layer, sizes[layer], sizes[layer - 1])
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
        draft.require_layer(self.layer, 0, draft.depth)
        resize(draft, self.layer, self.units)


class AddLayer(Model):
    """A hidden layer that takes this number."""

    action: Literal["add_layer"]
    layer: Index
    units: Annotated[int, Field(ge=1, le=MAX_UNITS)] | None = None
    """As many as the layer before has, when left out."""
    activation: ActivationName | None = None
    """That of its neighbour, when left out."""

    def apply(self, draft: Draft) -> None:
        draft.require_layer(l := self.layer, 1, draft.depth)
        sizes, like = draft.sizes, self.activation or draft.g[max(l - 1, 1)]
        units = self.units or sizes[l - 1]
        check_network([*sizes[:l], units, *sizes[l:]])
        draft.rearrange([*range(1, l + 1), *range(l, draft.depth + 1)])
        draft.W[l], draft.b[l] = np.empty((0, 0)), np.empty(0)
        draft.g[l] = like if ACTIVATIONS[like].elementwise else "sigmoid"
        draft.reshape(l, units, sizes[l - 1])
        draft.reshape(l + 1, sizes[l], units)


class RemoveLayer(Model):
    action: Literal["remove_layer"]
    layer: Index

    def apply(self, draft: Draft) -> None:
        l, sizes = self.layer, draft.sizes
        if not 1 <= l < draft.depth:
            raise InputError("hidden_only", ("edit", "layer"), layer=l)
        draft.rearrange([other for other in draft.W if other != l])
        draft.reshape(l, sizes[l + 1], sizes[l - 1])


class SetActivation(Model):
    """A cross-entropy loss follows the output's activation."""

    action: Literal["activation"]
    layer: Index
    name: ActivationName

    def apply(self, draft: Draft) -> None:
        draft.require_layer(self.layer, 1, draft.depth)
        if self.layer < draft.depth and not ACTIVATIONS[self.name].elementwise:
            raise InputError("output_only", ("edit", "name"), layer=self.layer, name=self.name)
        draft.g[self.layer] = self.name
        if LOSSES[draft.loss].output not in (None, draft.g[draft.depth]):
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
        if needed and needed != draft.g[draft.depth]:
            draft.g[draft.depth] = needed
            draft.notes.append("output_changed")
        draft.fit_targets()


class Initialise(Model):
    """Draw every weight afresh, with the request's initialiser and seed."""

    action: Literal["initialise"]

    def apply(self, draft: Draft) -> None:
        recipe = {
            "sizes": draft.sizes,
            "activations": [*draft.g.values()],
            "initialiser": draft.initialiser,
        }
        draft.source = draft.source.changed(network=recipe | {"seed": draft.seed}, state=None)
        fresh = Draft.of(draft.source, draft.initialiser, draft.seed)
        draft.W, draft.b, draft.X, draft.Y = fresh.W, fresh.b, fresh.X, fresh.Y

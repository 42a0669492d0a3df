"""The networks that a learner's arrays may be: each layout, activation and loss that fits."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Annotated

import numpy as np
from pydantic import Field

from backprop_explorer.course.checking.case import Case
from backprop_explorer.course.checking.work import LAYOUTS, Work
from backprop_explorer.effort import spend
from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.network import Network
from backprop_explorer.engine.operations.activations import ACTIVATIONS
from backprop_explorer.engine.operations.losses import LOSSES, Reduction, sample_weight
from backprop_explorer.experiments.experiment import LossName, Strength
from backprop_explorer.experiments.limits import (
    MAX_LAYERS,
    MAX_PARAMETERS,
    count_parameters,
    pass_cost,
)
from backprop_explorer.experiments.networks import ActivationName
from backprop_explorer.experiments.validation import Model, one_of
from backprop_explorer.messages.errors import InputError

PASSES_A_CASE = 15
USUAL_HIDDEN = ("sigmoid", "tanh", "relu")
USUAL_ENDS = [
    ("sigmoid", "binary_cross_entropy"),
    ("softmax", "cross_entropy"),
    ("sigmoid", "half_squared_error"),
    ("identity", "half_squared_error"),
]


class CheckSettings(Model):
    activations: Annotated[list[ActivationName], Field(max_length=MAX_LAYERS)] = []
    """One for each layer; or the hidden layers' and the output's. Left out, the usual ones are
    tried, as is the `loss`."""
    hidden: ActivationName | None = None
    output: ActivationName | None = None
    """In place of `activations`. Either may be left out."""
    loss: LossName | None = None
    reduction: Reduction = "mean"
    l2: Strength = 0.0
    """The loss holds ½ · l2 · Σ w². For a course that writes λ/2m, it is λ/m."""
    layout: Annotated[str, one_of(LAYOUTS)] | None = None
    """Left out, it is worked out from the shapes and the values."""
    strict: bool = False
    """A sum for a mean, another factor in the loss, and a missing gradient all count as wrong."""


@dataclass(frozen=True)
class Reading:
    layout: str
    case: Case


def readings_of(work: Work, settings: CheckSettings) -> list[Reading]:
    names = sorted(
        (x for x in LAYOUTS if settings.layout in (None, x)), key=lambda x: x != work.usual
    )
    fitting = {name: fitted for name in names if (fitted := work.fitted(LAYOUTS[name]))}
    if not fitting:
        weights, biases = (
            ", ".join(str(getattr(x, "shape", "-")) for x in part[:8])
            for part in (work.weights, work.biases)
        )
        raise InputError(
            "check_shapes", (), weights=weights, biases=biases, X=work.X.shape, Y=work.Y.shape
        )
    readings = [
        Reading(name, case)
        for name, fitted in fitting.items()
        for case in _cases(work, settings, name, *fitted)
    ]
    if not readings:
        raise InputError("check_targets", ("Y",))
    if not (
        finite := [
            r for r in readings if all(np.isfinite(dZ).all() for dZ in r.case.run.dZ.values())
        ]
    ):
        raise InputError("overflow", ("parameters",))
    return finite


def _cases(
    work: Work, settings: CheckSettings, layout: str, Ws: list[Array], X: Array, Y: Array
) -> Iterator[Case]:
    sizes, m = [len(X), *map(len, Ws)], X.shape[1]
    if (count := count_parameters(sizes)) > MAX_PARAMETERS:
        raise InputError("too_many_parameters", (), count=count, limit=MAX_PARAMETERS)
    biases = [
        np.zeros(len(W)) + (0 if b is None else b.ravel())
        for W, b in zip(Ws, work.biases, strict=True)
    ]
    places = sorted(work.gradients, key=lambda place: place.order)
    observed = {
        place: work.observed(place, LAYOUTS[layout], sizes[place.layer]) for place in places
    }
    weight = sample_weight(settings.reduction, m)
    for activations, loss in _designs(settings, len(Ws), Y):
        spend(PASSES_A_CASE * (50 * len(Ws) + pass_cost(sizes, activations, m)))
        network = Network.of(Ws, biases, [ACTIVATIONS[g] for g in activations])
        yield Case(network, X, Y, LOSSES[loss], settings.l2, weight, observed)


def _designs(settings: CheckSettings, depth: int, Y: Array) -> Iterator[tuple[list[str], str]]:
    named, usual = settings.activations, [settings.hidden] if settings.hidden else USUAL_HIDDEN
    if len(named) not in (0, depth) and not (len(named) == 2 < depth) and len(named) != 1:
        raise InputError("activation_count", ("activations",), found=len(named), layers=depth)
    if settings.hidden == "softmax":
        raise InputError("output_only", ("hidden",), layer=1, name="softmax")
    if "softmax" in named[:-1]:
        raise InputError(
            "output_only", ("activations",), layer=named.index("softmax") + 1, name="softmax"
        )
    hidden = (
        [named[:-1]] if len(named) == depth else [[g] * (depth - 1) for g in named[:1] or usual]
    )
    output = named[-1] if len(named) in (2, depth) else settings.output
    if loss := settings.loss:
        needed = LOSSES[loss].output
        if needed and output not in (None, "identity", needed):  # identity: the loss takes logits
            raise InputError("loss_output", ("loss",), loss=loss, needed=needed, found=output)
        ends = [
            (g, loss)
            for g in dict.fromkeys([needed or output or g for g in ("sigmoid", "identity")])
        ]
    else:
        are_chances = ((Y >= 0) & (Y <= 1)).all()
        # An identity output may hold logits, as PyTorch's losses take them.
        ends = [
            (g, name)
            for g, name in USUAL_ENDS
            if (output in (None, g) or (output == "identity" and LOSSES[name].output))
            and (are_chances or not LOSSES[name].output)
        ]
        ends.sort(key=lambda end: end[0] != output)
        ends = ends or [(output or "identity", "half_squared_error")]
    is_distribution = len(Y) > 1 and np.allclose(Y.sum(0), 1, atol=1e-3)
    for first, (g, name) in product(hidden[: 1 if depth == 1 else None], ends):
        if name != "cross_entropy" or is_distribution:
            yield [*first, g], name

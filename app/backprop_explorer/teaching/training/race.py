"""Several values of one setting, trained from the same first weights over several seeds."""

from dataclasses import dataclass
from math import ceil
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from backprop_explorer.effort import spend
from backprop_explorer.engine.arrays import Array, quietly
from backprop_explorer.engine.batches import Position
from backprop_explorer.engine.evaluation import evaluate
from backprop_explorer.engine.rules import RULES
from backprop_explorer.engine.training import Snapshot
from backprop_explorer.engine.update import Memory
from backprop_explorer.limits import (
    MAX_SLICE_COST,
    check_race,
    pass_cost,
    spend_on_answer,
    step_cost,
)
from backprop_explorer.messages import InputError
from backprop_explorer.teaching.experiment import Experiment
from backprop_explorer.teaching.experiment.networks import Recipe
from backprop_explorer.teaching.experiment.state import packed, unpacked
from backprop_explorer.teaching.training.scores import accuracy_on
from backprop_explorer.teaching.validation import Index, Model

Setting = Literal[
    "rule",
    "learning_rate",
    "batch_size",
    "optimizer",
    "l1",
    "l2",
    "activation",
    "initialiser",
    "width",
    "depth",
]
Value = int | float | Annotated[str, Field(max_length=40)]

POINTS = 50


class RaceState(Model):
    epoch: Index
    runners: Annotated[list[str], Field(max_length=8)]
    """Each value's stacked parameters and moments, as little-endian float64 in base64."""


class RacePlan(Model):
    vary: Setting = "rule"
    """`activation`, `width` and `depth` are those of the hidden layers."""
    values: Annotated[list[Value], Field(min_length=1, max_length=8)] = list(RULES)
    seeds: Annotated[int, Field(ge=1, le=50)] = 10
    epochs: Annotated[int, Field(ge=1, le=10**6)] = 100


class RaceRequest(RacePlan):
    experiment: Experiment
    """Its network is a recipe, whose seed is the first of `seeds`."""
    state: RaceState | None = None
    """From the last answer, until one is `finished`."""


@dataclass(frozen=True)
class Spread:
    """The median over seeds, and the quartiles. A loss is null where a diverged seed stands."""

    low: float | None
    median: float | None
    high: float | None


@dataclass(frozen=True)
class RacePoint:
    """`accuracy` is on the test split, where there is one. A diverged seed's accuracy is 0."""

    epoch: int
    loss: Spread
    accuracy: Spread | None
    accuracies: list[float] | None
    diverged: int


@dataclass(frozen=True)
class Runner:
    value: int | float | str
    history: list[RacePoint]


@dataclass(frozen=True)
class Race:
    finished: bool
    runners: list[Runner]
    state: RaceState


@quietly
def race(request: RaceRequest, budget: float = MAX_SLICE_COST) -> Race:
    variants = [_variant(request, index) for index in range(len(request.values))]
    first, every = request.state.epoch if request.state else 0, ceil(request.epochs / POINTS)
    if request.state and (len(request.state.runners) != len(variants) or first > request.epochs):
        raise InputError("foreign_state", ("state",))
    epoch_cost = sum(_epoch_cost(variant, request.seeds, every) for variant in variants)
    check_race(
        [v.network.sizes for v in variants],
        request.seeds,
        max(v.batches.size for v in variants),
        epoch_cost,
    )
    last = first + int(min(request.epochs - first, max(1, budget / epoch_cost)))
    spend((last - first + every) * epoch_cost)
    spend_on_answer(request.seeds * sum(variant.carried_numbers for variant in variants))
    due = sorted({*range(first + every - first % every, last + 1, every), last} - {first})

    runners, stored = [], []
    for index, variant in enumerate(variants):
        now = _resumed(variant, request, index)
        trainer, per_epoch = variant.trainer(now), variant.batches.per_epoch
        history = [] if request.state else [_point(variant, now)]
        for epoch in due:
            now = trainer.advance((epoch - now.position.epoch) * per_epoch)
            if epoch % every == 0 or epoch == request.epochs:
                history.append(_point(variant, now))
        runners.append(Runner(request.values[index], history))
        stored.append(packed(np.stack([now.network.parameters, *now.memory.moments])))
    return Race(last == request.epochs, runners, RaceState(epoch=last, runners=stored))


def _variant(request: RaceRequest, index: int) -> Experiment:
    experiment, value = request.experiment, request.values[index]
    recipe = experiment.network
    if not isinstance(recipe, Recipe):
        raise InputError("race_needs_recipe", ("experiment", "network"))
    (inputs, *hidden, outputs), (*functions, output) = recipe.sizes, recipe.activations
    try:
        if request.vary == "initialiser":
            return experiment.changed(network=recipe.changed(initialiser=value))
        if request.vary not in ("activation", "width", "depth"):
            return experiment.changed(**{request.vary: value})
        if not hidden:
            raise InputError("race_needs_hidden")
        if request.vary == "activation":
            return experiment.changed(
                network=recipe.changed(activations=[*[value] * len(hidden), output])
            )
        if not isinstance(value, int) or value < 0:
            raise InputError("int_type")
        if request.vary == "width":
            return experiment.changed(
                network=recipe.changed(sizes=[inputs, *[value] * len(hidden), outputs])
            )
        depth = min(value, 1000)
        shape = {
            "sizes": [inputs, *hidden[:1] * depth, outputs],
            "activations": [*functions[:1] * depth, output],
        }
        return experiment.changed(network=recipe.changed(**shape))
    except InputError as error:
        raise InputError(error.code, ("values", index), **error.values) from None


def _epoch_cost(variant: Experiment, seeds: int, every: int) -> float:
    sizes, data = variant.network.sizes, variant.data.loaded
    scoring = pass_cost(sizes, len(data.train) + len(data.test), seeds) / 2
    step = step_cost(sizes, variant.batches.size, variant.method, seeds)
    return variant.batches.per_epoch * step + scoring / every


def _resumed(variant: Experiment, request: RaceRequest, index: int) -> Snapshot:
    recipe, optimizer = variant.network, variant.method.optimizer
    assert isinstance(recipe, Recipe)
    if not request.state:
        networks = (recipe.drawn(recipe.seed + n) for n in range(request.seeds))
        stack = recipe.built.holding(np.stack([network.parameters for network in networks]))
        return Snapshot(stack, Memory.blank(stack, optimizer), Position())
    shape = (1 + len(optimizer.moments), request.seeds, len(recipe.built.parameters))
    parameters, *moments = unpacked([request.state.runners[index]], shape)
    steps = request.state.epoch * variant.batches.per_epoch
    return Snapshot(
        recipe.built.holding(parameters),
        Memory(tuple(moments), steps),
        Position(steps, request.state.epoch),
    )


def _point(variant: Experiment, now: Snapshot) -> RacePoint:
    data, loss = variant.data.loaded, variant.method.loss
    result = evaluate(now.network, data.train.inputs, data.train.targets, loss)
    is_sound, judged = result.loss <= 1e100, data.test or data.train
    losses = np.where(is_sound, result.loss, np.inf)
    if data.test and data.task != "regression":
        result = evaluate(now.network, judged.inputs, judged.targets, loss)
    right = accuracy_on(judged, result, data)
    spread, each = (
        (None, None) if right is None else (_spread(right * is_sound), (right * is_sound).tolist())
    )
    return RacePoint(now.position.epoch, _spread(losses), spread, each, int((~is_sound).sum()))


def _spread(values: Array) -> Spread:
    ranked, quarter = np.sort(values), (len(values) - 1) // 4
    quartiles = ranked[quarter], np.median(ranked), ranked[-1 - quarter]
    return Spread(*(float(value) if np.isfinite(value) else None for value in quartiles))

"""Several values of one setting, trained from the same first weights over several seeds."""

from dataclasses import dataclass
from math import ceil
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from backprop_explorer.engine.arrays import Array, ignore_overflow
from backprop_explorer.engine.batches import Position
from backprop_explorer.engine.evaluation import evaluate
from backprop_explorer.engine.operations.losses import LOSSES
from backprop_explorer.engine.rules import RULES
from backprop_explorer.engine.training import Snapshot
from backprop_explorer.engine.update import OptimizerState
from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.experiments.limits import MAX_SLICE_COST, check_race
from backprop_explorer.experiments.networks import Recipe
from backprop_explorer.experiments.state import packed, unpacked
from backprop_explorer.experiments.validation import Index, Model
from backprop_explorer.messages.errors import InputError
from backprop_explorer.training.scores import accuracy_on

Setting = Literal[
    "rule",
    "loss",
    "learning_rate",
    "batch_size",
    "optimizer",
    "momentum",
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
    """`activation`, `width` and `depth` are those of the hidden layers. A cross-entropy `loss`
    brings its output activation, and a `momentum` its optimizer."""
    values: Annotated[list[Value], Field(min_length=1, max_length=8)] = list(RULES)
    seeds: Annotated[int, Field(ge=1, le=50)] = 10
    epochs: Annotated[int, Field(ge=1, le=10**6)] = 100


@dataclass(frozen=True)
class Spread:
    """The median over seeds, and the quartiles. A loss is null where a diverged seed stands."""

    low: float | None
    median: float | None
    high: float | None


@dataclass(frozen=True)
class RacePoint:
    """`accuracy` is on the test split, where there is one. A diverged seed's accuracy is 0.
    `squared_error` is the median seed's mean (y − a)² there, which no choice of loss rescales."""

    epoch: int
    loss: Spread
    accuracy: Spread | None
    accuracies: list[float] | None
    diverged: int
    squared_error: float | None


@dataclass(frozen=True)
class Runner:
    value: int | float | str
    history: list[RacePoint]


@dataclass(frozen=True)
class Race:
    """Once finished, `winners` has the index of the runner with the highest median accuracy and,
    among equals, the lowest `squared_error`. It has several in a dead heat, and none if all
    diverged."""

    finished: bool
    winners: list[int]
    runners: list[Runner]
    state: RaceState


@dataclass(frozen=True)
class Heat:
    """One call's part of a race: from epoch `first` to `last`, with a point `every` so often."""

    variants: list[Experiment]
    first: int
    last: int
    every: int
    cost: float


def next_heat(
    experiment: Experiment, plan: RacePlan, state: RaceState | None, budget: float = MAX_SLICE_COST
) -> Heat:
    experiment.require_targets()
    variants = [_variant(experiment, plan, index) for index in range(len(plan.values))]
    first, every = state.epoch if state else 0, ceil(plan.epochs / POINTS)
    if state and (len(state.runners) != len(variants) or first > plan.epochs):
        raise InputError("foreign_state", ("state",))
    epoch_cost = sum(_epoch_cost(variant, plan.seeds, every) for variant in variants)
    shapes, batch = [v.network.sizes for v in variants], max(v.batches.size for v in variants)
    check_race(shapes, plan.seeds, batch, epoch_cost)
    last = first + int(min(plan.epochs - first, max(1, budget / epoch_cost)))
    return Heat(variants, first, last, every, (last - first + every) * epoch_cost)


@ignore_overflow
def race(
    experiment: Experiment,
    plan: RacePlan,
    state: RaceState | None = None,
    budget: float = MAX_SLICE_COST,
) -> Race:
    """The experiment's network is a recipe, whose seed is the first of the plan's seeds."""
    heat = next_heat(experiment, plan, state, budget)
    variants, first, last, every = heat.variants, heat.first, heat.last, heat.every
    due = sorted({*range(first + every - first % every, last + 1, every), last} - {first})

    runners, stored = [], []
    for index, variant in enumerate(variants):
        now = _resumed(variant, plan, state, index)
        trainer, per_epoch = variant.trainer(now), variant.batches.per_epoch
        history = [] if state else [_point(variant, now)]
        for epoch in due:
            now = trainer.advance((epoch - now.position.epoch) * per_epoch)
            if epoch % every == 0 or epoch == plan.epochs:
                history.append(_point(variant, now))
        runners.append(Runner(plan.values[index], history))
        stored.append(packed(np.stack([now.network.parameters, *now.optimizer_state.moments])))
    is_over = last == plan.epochs
    winners = _winners(runners) if is_over and due else []
    return Race(is_over, winners, runners, RaceState(epoch=last, runners=stored))


def _winners(runners: list[Runner]) -> list[int]:
    ends = (runner.history[-1] for runner in runners)
    ranks = {
        index: (-(end.accuracy.median or 0) if end.accuracy else 0, end.squared_error)
        for index, end in enumerate(ends)
        if end.squared_error is not None
    }
    return [index for index, rank in ranks.items() if rank == min(ranks.values())]


def _variant(experiment: Experiment, plan: RacePlan, index: int) -> Experiment:
    value = plan.values[index]
    recipe = experiment.network
    if not isinstance(recipe, Recipe):
        raise InputError("race_needs_recipe", ("experiment", "network"))
    (inputs, *hidden, outputs), (*functions, output) = recipe.sizes, recipe.activations
    try:
        if plan.vary == "initialiser":
            return experiment.changed(network=recipe.changed(initialiser=value))
        if plan.vary == "momentum":
            return experiment.changed(optimizer="momentum", momentum=value)
        if plan.vary == "loss" and value in LOSSES:
            ending = LOSSES[str(value)].output or output
            return experiment.changed(
                loss=value, network=recipe.with_activations([*functions, ending])
            )
        if plan.vary not in ("activation", "width", "depth"):
            return experiment.changed(**{plan.vary: value})
        if not hidden:
            raise InputError("race_needs_hidden")
        if plan.vary == "activation":
            return experiment.changed(
                network=recipe.changed(activations=[*[value] * len(hidden), output])
            )
        if not isinstance(value, int) or value < 0:
            raise InputError("int_type")
        if plan.vary == "width":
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
    data = variant.data.loaded
    scoring = variant.pass_cost(len(data.train) + len(data.test), seeds) / 2
    step = variant.step_cost(seeds)
    return variant.batches.per_epoch * step + scoring / every


def _resumed(variant: Experiment, plan: RacePlan, state: RaceState | None, index: int) -> Snapshot:
    recipe, optimizer = variant.network, variant.settings.optimizer
    assert isinstance(recipe, Recipe)
    if not state:
        networks = (recipe.drawn(recipe.seed + n) for n in range(plan.seeds))
        stack = recipe.built.with_parameters(np.stack([network.parameters for network in networks]))
        return Snapshot(stack, OptimizerState.blank(stack, optimizer), Position())
    shape = (1 + len(optimizer.moments), plan.seeds, len(recipe.built.parameters))
    parameters, *moments = unpacked([state.runners[index]], shape)
    steps = state.epoch * variant.batches.per_epoch
    return Snapshot(
        recipe.built.with_parameters(parameters),
        OptimizerState(tuple(moments), steps),
        Position(steps, state.epoch),
    )


def _point(variant: Experiment, now: Snapshot) -> RacePoint:
    data, settings = variant.data.loaded, variant.settings
    result = evaluate(now.network, data.train.inputs, data.train.targets, settings)
    is_sound, judged = result.loss <= 1e100, data.test or data.train
    losses = np.where(is_sound, result.loss, np.inf)
    if data.test:
        result = evaluate(now.network, judged.inputs, judged.targets, settings)
    right = accuracy_on(judged, result, data)
    spread, each = (
        (None, None) if right is None else (_spread(right * is_sound), (right * is_sound).tolist())
    )
    misses = np.square(result.outputs - judged.targets.T).mean((-2, -1))
    miss = _spread(np.where(is_sound, misses, np.inf)).median
    return RacePoint(
        now.position.epoch, _spread(losses), spread, each, int((~is_sound).sum()), miss
    )


def _spread(values: Array) -> Spread:
    ranked, quarter = np.sort(values), (len(values) - 1) // 4
    quartiles = ranked[quarter], np.median(ranked), ranked[-1 - quarter]
    return Spread(*(float(value) if np.isfinite(value) else None for value in quartiles))

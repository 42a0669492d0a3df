"""The same problem with other numbers, fit for hand calculation. Homework that was handed out
depends on what a seed draws here, so it must not change."""

from math import ceil

import numpy as np
from numpy.random import RandomState

from backprop_explorer.engine.arrays import Array
from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.experiments.limits import MAX_VARIED
from backprop_explorer.graphs.computation import Computation
from backprop_explorer.graphs.editing import literal
from backprop_explorer.graphs.source import Tree
from backprop_explorer.messages.errors import InputError


def like(numbers: Array, random: RandomState) -> Array:
    """Whole numbers for whole numbers, and otherwise tenths, of about that size. Signs and zeros
    stay, so that a unit that is off, or a root that must be positive, mostly stays so too."""
    if numbers.size > MAX_VARIED:
        raise InputError("cannot_vary", ("varied",), limit=MAX_VARIED)
    largest = float(np.abs(numbers).max())
    is_whole = bool((numbers == numbers.round()).all())
    scale = 1 if is_whole else 10
    most = min(99, max(5 if is_whole else 9, ceil(scale * largest)))
    return np.asarray(np.sign(numbers) * random.randint(1, most + 1, numbers.shape) / scale + 0.0)


def varied_experiment(experiment: Experiment, random: RandomState) -> Experiment:
    """Inputs and targets that are 0 or 1 stay, as do the targets of a cross-entropy."""
    network, batch = experiment.network.built, experiment.batch

    def unless_labels(numbers: Array) -> Array:
        return numbers if np.isin(numbers, (0, 1)).all() else like(numbers, random)

    layers = [
        {
            "weights": like(network.W[l], random),
            "biases": like(network.b[l], random),
            "activation": g.name,
        }
        for l, g in network.g.items()
    ]
    data = {"inputs": unless_labels(batch.inputs)}
    if experiment.data.loaded.has_targets:
        data["targets"] = (
            batch.targets if experiment.settings.loss.output else unless_labels(batch.targets)
        )
    return experiment.changed(network={"layers": layers}, data=data)


def varied_computation(computation: Computation, random: RandomState) -> Computation:
    """Its leaves are written anew. Its data stays."""
    program = computation.parsed
    leaves = [leaf for leaf in program.leaves if not leaf.is_pinned]
    texts: dict[Tree, str] = {
        x.written: literal(like(np.asarray(x.given), random)) for x in leaves if x.written
    }
    varied = computation.changed(program=program.source.rewritten(texts), state=None)
    if not texts or [x.shape for x in varied.parsed.nodes] != [x.shape for x in program.nodes]:
        raise InputError("cannot_vary", ("varied",), limit=MAX_VARIED)
    return varied

"""Experiments for tests: presets by name, and random ones."""

import copy
from itertools import pairwise

import numpy as np

from backprop_explorer.engine.operations.activations import ACTIVATIONS
from backprop_explorer.engine.operations.losses import LOSSES
from backprop_explorer.experiments.presets import ENTRIES

HIDDEN = [name for name, g in ACTIVATIONS.items() if g.elementwise]
OUTPUTS = [
    (output, name)
    for name, loss in LOSSES.items()
    for output in ([loss.output] if loss.output else ACTIVATIONS)
]


def preset(name, **changes):
    return copy.deepcopy(ENTRIES[name]["experiment"]) | changes


def random_experiment(seed, hidden, output, loss, *, sizes=None, samples=None, scale=1, **changes):
    random = np.random.default_rng(seed)
    sizes = sizes or [
        *random.integers(1, 5, random.integers(2, 4)).tolist(),
        int(random.integers(2, 4)),
    ]
    samples = samples or int(random.integers(1, 4))
    layers = [
        {
            "weights": random.normal(0, scale, (units, inputs)).tolist(),
            "biases": random.normal(0, scale, units).tolist(),
            "activation": hidden,
        }
        for inputs, units in pairwise(sizes)
    ]
    layers[-1]["activation"] = output
    targets = random.dirichlet(np.ones(sizes[-1]), samples)
    data = {"inputs": random.normal(size=(samples, sizes[0])).tolist(), "targets": targets.tolist()}
    return {"network": {"layers": layers}, "data": data, "loss": loss} | changes

"""Seeded first weights. Biases start at zero."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
from numpy.random import RandomState

from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.network import Network
from backprop_explorer.engine.operations.activations import Activation
from backprop_explorer.engine.randomness import seeded

# Each takes a generator and the shape (units, inputs).
INITIALISERS: dict[str, Callable[[RandomState, tuple[int, int]], Array]] = {
    "xavier": lambda random, shape: random.normal(0, np.sqrt(1 / shape[1]), shape),
    "he": lambda random, shape: random.normal(0, np.sqrt(2 / shape[1]), shape),
    "uniform": lambda random, shape: random.uniform(-1, 1, shape),
    "positive": lambda random, shape: random.uniform(0.1, 1, shape),
    "constant": lambda random, shape: np.full(shape, 0.5),
}


def initialise(
    sizes: Sequence[int], activations: Sequence[type[Activation]], initialiser: str, seed: int
) -> Network:
    random, draw = seeded(seed), INITIALISERS[initialiser]
    weights = [draw(random, (units, inputs)) for inputs, units in pairwise(sizes)]
    return Network.of(weights, [np.zeros(units) for units in sizes[1:]], activations)

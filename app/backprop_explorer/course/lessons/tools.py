"""The small calculators that lessons use: shapes, linear collapse and the worth of depth."""

from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from typing import Annotated

import numpy as np
from pydantic import Field

from backprop_explorer.engine.arrays import ignore_overflow
from backprop_explorer.engine.evaluation import predict
from backprop_explorer.engine.operations.activations import Identity
from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.experiments.limits import MAX_LAYERS, check_answer, count_parameters
from backprop_explorer.experiments.networks import Layers
from backprop_explorer.experiments.serialising import JsonMatrix, to_json
from backprop_explorer.experiments.validation import Model
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.notation.numbers import format_number, latex_matrix

Size = Annotated[int, Field(ge=1, le=10**6)]


class ShapesRequest(Model):
    sizes: Annotated[list[Size], Field(min_length=2, max_length=MAX_LAYERS + 1)]
    samples: Size = 1


@dataclass(frozen=True)
class LayerShapes:
    """dW has the shape of `weights`, db that of `biases`, and Z, A, dZ and E that of `values`."""

    weights: tuple[int, int]
    inputs: tuple[int, int]
    biases: tuple[int, int]
    values: tuple[int, int]
    parameters: int


@dataclass(frozen=True)
class Shapes:
    layers: list[LayerShapes]
    parameters: int


@dataclass(frozen=True)
class Collapse:
    """The one layer that the weights multiply out to. `gap` is how far the network's own outputs
    are from that layer's on this batch: nothing but rounding, if every layer is linear."""

    weights: JsonMatrix
    biases: list[float]
    gap: float
    lines: list[str]
    message: str


class DepthRequest(Model):
    depth: Annotated[int, Field(ge=1, le=8)] = 3


@dataclass(frozen=True)
class Depth:
    """The tent map applied `depth` times, with its pieces counted from the outputs; and the gates
    that the parity of 2^depth bits takes, as a tree of XORs or as two levels of AND and OR."""

    network: Layers
    outputs: list[float]
    units: int
    pieces: int
    shallow_units: int
    bits: int
    tree_gates: int
    two_level_gates: float


def shapes(request: ShapesRequest) -> Shapes:
    sizes, m = request.sizes, request.samples
    layers = [
        LayerShapes((n, before), (before, m), (n, 1), (n, m), count_parameters([before, n]))
        for before, n in pairwise(sizes)
    ]
    return Shapes(layers, count_parameters(sizes))


@ignore_overflow
def collapse(experiment: Experiment, say: Translator) -> Collapse:
    network, X = experiment.network.built, experiment.batch.inputs
    check_answer(network.sizes[-1] * max(network.sizes))
    W = reduce(np.matmul, reversed(network.W.values()))
    b = reduce(lambda bias, l: network.W[l] @ bias + network.b[l], network.layers[1:], network.b[1])
    outputs = predict(network, X)
    gap = to_json(np.abs(outputs - (W @ X.T + b[:, None])).max())
    product = " ".join(f"W^{{[{l}]}}" for l in reversed(network.layers))
    weights, biases = to_json(W), to_json(b)
    lines = [rf"W = {product} = {latex_matrix(W)}", rf"b = {latex_matrix(b[:, None])}"]
    message = say("collapse.differs", gap=format_number(gap))
    if gap <= 1e-9 * max(1, np.abs(outputs).max()):
        is_linear = all(g is Identity for g in network.activations)
        message = say("collapse.same" if is_linear else "collapse.same_here")
    return Collapse(weights, biases, gap, lines, message)


def depth(request: DepthRequest) -> Depth:
    """A layer holds relu(t) and relu(t − ½); the next one's t is 2·relu(t) − 4·relu(t − ½)."""
    k, bits = request.depth, 2**request.depth
    folds = [
        {"weights": [row] * 2, "biases": [0, -0.5], "activation": "relu"}
        for row in [[1], *[[2, -4]] * (k - 1)]
    ]
    network = Layers.read({"layers": [*folds, {"weights": [[2, -4]], "activation": "identity"}]})
    outputs = predict(network.built, np.linspace(0, 1, 513)[:, None])[0]
    pieces = 1 + int(np.count_nonzero(np.diff(outputs, 2)))
    return Depth(
        network, to_json(outputs), 2 * k, pieces, pieces - 1, bits, bits - 1, 2.0 ** (bits - 1) + 1
    )

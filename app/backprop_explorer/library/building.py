"""Networks, data and experiments."""

import warnings
from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from backprop_explorer.data.dataset import one_hot
from backprop_explorer.data.limits import MAX_UNITS
from backprop_explorer.data.tables import cache
from backprop_explorer.engine.operations.losses import Reduction
from backprop_explorer.exchange.models import LayersWithFixedBiases
from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.experiments.networks import Layer, Layers, Recipe
from backprop_explorer.experiments.presets import preset_experiment
from backprop_explorer.experiments.sources import DataSpec, InlineData, NamedData, TableData
from backprop_explorer.experiments.validation import Model
from backprop_explorer.library.graphs import Graph
from backprop_explorer.library.names import (
    ActivationName,
    InitialiserName,
    LossName,
    OptimizerName,
    PresetName,
    RuleName,
    SetName,
)
from backprop_explorer.library.values import numbers, plain
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.messages.errors import InputError
from backprop_explorer.notation.symbols import SampleLayout
from backprop_explorer.stepping.options import NotationOptions
from backprop_explorer.training.setup import fit

AnyNetwork = Layers | Recipe
AnyData = InlineData | NamedData | TableData

MOST_CLASSES = 100


class Settings(TypedDict, total=False):
    loss: LossName
    rule: RuleName
    learning_rate: float
    train_biases: bool
    optimizer: OptimizerName
    momentum: float
    reduction: Reduction
    l1: float
    l2: float
    batch_size: int | None
    shuffle: bool
    seed: int


class _DataAlone(Model):
    data: DataSpec


class _Flat(InlineData):
    """Given as one flat list: a sample for each number, unless the network takes them all."""


def network(
    sizes: Sequence[int],
    activations: Sequence[ActivationName] = (),
    *,
    initialiser: InitialiserName = "xavier",
    seed: int = 0,
) -> Recipe:
    """With drawn weights. `sizes` starts with the number of inputs."""
    named = [activations] if isinstance(activations, str) else activations
    return Recipe.read(
        plain({"sizes": sizes, "activations": named, "initialiser": initialiser, "seed": seed})
    )


def network_of(
    weights: Sequence[ArrayLike],
    biases: Sequence[ArrayLike] = (),
    activations: Sequence[ActivationName] = (),
    *,
    samples_as: SampleLayout = "columns",
) -> Layers:
    """A matrix has a row for each unit or, with samples as rows (X·W), for each input. Left out,
    biases are 0 and activations sigmoid."""
    if NotationOptions.read({"samples_as": samples_as}).samples_as == "rows":
        weights = [Layer.read({"weights": plain(W)}).weights.T for W in weights]
    parts = {
        "weights": list(map(numbers, weights)),
        "biases": [np.ravel(numbers(b)) for b in biases],
        "activation": activations,
    }
    if any(len(part) not in (0, len(weights)) for part in parts.values()):
        raise InputError(
            "layer_counts", weights=len(weights), biases=len(biases), activations=len(activations)
        )
    layers = [
        {name: part[l] for name, part in parts.items() if len(part)} for l in range(len(weights))
    ]
    return Layers.read(plain({"layers": layers}))


def samples(
    inputs: ArrayLike, targets: ArrayLike | None = None, *, classes: bool = False
) -> InlineData:
    """A row for each sample, used as given. Flat targets are one number, or one class, for each
    sample. With none, a trace is the forward pass alone.

    Names are classes, as is anything with `classes`: each gets an output, in sorted order."""
    rows, wanted = numbers(inputs), numbers(targets)
    if (
        isinstance(wanted, np.ndarray | list)
        and len(wanted)
        and (classes or isinstance(wanted[0], str))
    ):
        wanted = _one_hot(np.ravel(wanted))
    is_flat = isinstance(rows, np.ndarray) and rows.ndim == 1
    if isinstance(wanted, np.ndarray) and wanted.ndim == 1:
        count = len(rows) if isinstance(rows, np.ndarray | list) else 0
        wanted = (
            wanted[None] if count == 1 or (is_flat and len(wanted) != count) else wanted[:, None]
        )
    if is_flat:
        rows = rows[None] if isinstance(wanted, np.ndarray) and len(wanted) == 1 else rows[:, None]
    return (_Flat if is_flat else InlineData).read({"inputs": rows, "targets": wanted})


def _one_hot(labels: Any) -> Any:
    names, codes = np.unique(labels, return_inverse=True)
    if len(names) > MAX_UNITS:
        raise InputError("too_many_units", ("targets",), count=len(names), limit=MAX_UNITS)
    return one_hot(codes, len(names))


def _fitted_to(network: Any, data: AnyData) -> AnyData:
    """Flat inputs and whole-number labels, as the network needs them."""
    if not isinstance(data, InlineData):
        return data
    given, sizes = data.as_dict(), getattr(network, "sizes", None)
    if isinstance(data, _Flat) and sizes and sizes[0] == len(data.inputs) > 1:
        given |= {
            "inputs": data.inputs.T,
            "targets": None if data.targets is None else data.targets.T,
        }
    elif data.targets is not None and data.targets.shape[1] == 1 and not (data.targets % 1).any():
        labels = data.targets[:, 0]
        names, outputs = np.unique(labels), sizes[-1] if sizes else 0
        if outputs > 1 and 0 <= names[0] <= names[-1] < outputs:
            given["targets"] = one_hot(labels.astype(np.intp), outputs)
        elif 1 < outputs == len(names) <= len(labels) / 2 or (
            network is None and _are_classes(names, len(labels))
        ):
            given["targets"] = _one_hot(labels)
    return InlineData.read(given)


def _are_classes(names: Any, count: int) -> bool:
    """Whole numbers that repeat, and count from 0 or 1. With only one of those, it says so."""
    if set(names) <= {0, 1} or not 2 <= len(names) <= min(MOST_CLASSES, count - 1):
        return False
    count_up = names[0] in (0, 1) and names[-1] - names[0] == len(names) - 1
    repeat = 2 * len(names) <= count
    if count_up != repeat:
        warnings.warn(Translator()("python.labels_unclear", count=len(names)), stacklevel=4)
    return bool(count_up and repeat)


def dataset(name: SetName, **options: object) -> NamedData:
    """A built-in set, such as `dataset("spirals", size=300, noise=0.2)`."""
    return NamedData.read(
        {"name": name}
        | {
            key: np.asarray(v).tolist() if key == "points" else plain(v)
            for key, v in options.items()
        }
    )


def read_table(path: Any, target: str | int | None = None, **options: object) -> TableData:
    """A CSV, TSV, aligned-text or xlsx file, or a data frame. `report()` says what was done."""
    is_frame = hasattr(path, "to_csv")
    content = path.to_csv(index=False).encode() if is_frame else Path(path).read_bytes()
    file = {"table": cache.remember(content), "content": b64encode(content).decode()}
    return TableData.read(
        file | {"target": None if target is None else str(target), **plain(options)}
    )


def experiment(
    network: AnyNetwork | None, data: AnyData, **settings: Unpack[Settings]
) -> Experiment:
    """Without a network, it gets one that suits the data, and suitable settings."""
    if isinstance(network, Graph):
        raise InputError("graph_is_no_network", ("network",))
    data, given = _fitted_to(network, data), dict[str, object](settings)
    if network is None:
        return fit(_DataAlone.read({"data": plain(data)}).data).changed(**plain(given))
    if isinstance(network, LayersWithFixedBiases):
        network, given = Layers.read(network.as_dict()), {"train_biases": False} | given
    return Experiment.read(plain({"network": network, "data": data, **given}))


def preset(name: PresetName) -> Experiment:
    """One of the page's examples."""
    return preset_experiment(name)

"""Choosing data: what there is, what it looks like, and a network that fits it."""

from dataclasses import dataclass

import numpy as np

from backprop_explorer.data.builtin import BUILTINS, Option, Suggestion
from backprop_explorer.data.dataset import Dataset, Task, spread_rows
from backprop_explorer.data.encoding import Encoding
from backprop_explorer.data.shapes import FEATURES
from backprop_explorer.engine.operations.losses import LOSSES, SUM_TOLERANCE
from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.experiments.networks import Recipe
from backprop_explorer.experiments.serialising import to_json
from backprop_explorer.experiments.sources import DataSpec, NamedData
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.messages.errors import InputError

MOST_POINTS, MOST_EXAMPLES = 1_000, 20
OUTPUTS: dict[Task, tuple[str, str]] = {
    "binary": ("sigmoid", "binary_cross_entropy"),
    "classes": ("softmax", "cross_entropy"),
    "regression": ("identity", "half_squared_error"),
}


@dataclass(frozen=True)
class BuiltinSet:
    name: str
    title: str
    credit: str | None
    options: list[Option]
    features: dict[str, str]


@dataclass(frozen=True)
class Example:
    """`place` is where a sample lies, for data on a line or a plane."""

    inputs: list[float]
    targets: list[float]
    place: list[float]
    is_test: bool
    line: int | None


@dataclass(frozen=True)
class Description:
    """`examples` are the samples or, of a large set, an even spread of them. `losses` are
    those that its targets allow."""

    task: Task
    losses: list[str]
    train_size: int
    test_size: int
    feature_names: list[str]
    target_names: list[str]
    low: list[float]
    high: list[float]
    image_side: int | None
    encoding: Encoding | None
    examples: list[Example]


def builtin_sets(say: Translator) -> list[BuiltinSet]:
    return [
        BuiltinSet(
            name,
            say(f"set.{name}"),
            entry.credit,
            list(entry.options),
            {key: FEATURES[key][0] for key in entry.features},
        )
        for name, entry in BUILTINS.items()
    ]


def describe(data: Dataset) -> Description:
    most = (
        MOST_POINTS
        if data.plane and data.widths[1] <= 30
        else MOST_EXAMPLES // (2 if data.test else 1)
    )
    places = (
        (data.plane.train, data.plane.test)
        if data.plane
        else (data.train.inputs[:, :0], data.test.inputs[:, :0])
    )
    examples = [
        Example(
            to_json(samples.inputs[row]),
            to_json(samples.targets[row]),
            to_json(where[row]),
            is_test,
            None if samples.lines is None else int(samples.lines[row]),
        )
        for samples, where, is_test in (
            (data.train, places[0], False),
            (data.test, places[1], True),
        )
        for row in spread_rows(len(samples), most)
    ]
    return Description(
        task=data.task,
        losses=_losses_for(data),
        train_size=len(data.train),
        test_size=len(data.test),
        feature_names=list(data.feature_names),
        target_names=list(data.target_names),
        low=list(data.plane.low) if data.plane else [],
        high=list(data.plane.high) if data.plane else [],
        image_side=data.image_side,
        encoding=data.encoding,
        examples=examples,
    )


def _losses_for(data: Dataset) -> list[str]:
    targets = data.train.targets
    are_chances = bool(((targets >= 0) & (targets <= 1)).all())
    add_up = targets.shape[1] > 1 and np.allclose(targets.sum(1), 1, rtol=0, atol=SUM_TOLERANCE)
    allowed = {None: True, "sigmoid": are_chances, "softmax": are_chances and add_up}
    return [name for name, loss in LOSSES.items() if allowed[loss.output]]


def fit(source: DataSpec, old: Experiment | None = None) -> Experiment:
    """The input layer, the output layer and the loss follow the data. The hidden layers and the
    settings are those of `old`, or else ones that suit the data."""
    data = source.loaded
    if not data.has_targets:
        raise InputError("no_targets", ("data", "targets"))
    (inputs, outputs), (output, loss) = data.widths, OUTPUTS[data.task]
    if old is None:
        suggested = suggestion_for(source)
        network = {
            "sizes": [inputs, *suggested.hidden, outputs],
            "activations": [*[suggested.activation] * len(suggested.hidden), output],
            "initialiser": "he" if suggested.activation == "relu" else "xavier",
        }
        settings = {
            name: getattr(suggested, name) for name in ("optimizer", "learning_rate", "batch_size")
        }
        return Experiment.read({"network": network, "data": source, "loss": loss} | settings)
    if old.data.loaded.task == data.task:
        output, loss = old.network.activations[-1], old.loss
    shape = {
        "sizes": [inputs, *old.network.sizes[1:-1], outputs],
        "activations": [*old.network.activations[:-1], output],
    }
    fitted = old.network.changed(**shape) if isinstance(old.network, Recipe) else shape
    is_same = shape == {"sizes": old.network.sizes, "activations": old.network.activations}
    return old.changed(
        network=old.network if is_same else fitted, data=source, loss=loss, state=None
    )


def suggestion_for(source: DataSpec) -> Suggestion:
    if isinstance(source, NamedData):
        return BUILTINS[source.name].suggestion
    data = source.loaded
    width = 8 if sum(data.widths) <= 16 else 32
    return Suggestion((width,), "tanh", "adam", 0.01 if data.widths[0] <= 100 else 0.001, 32)

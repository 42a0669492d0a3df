"""The forward pass alone: on a network's own inputs, or on new rows of an experiment's table."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from backprop_explorer.data import rows as new_rows
from backprop_explorer.data.encoding import Encoding
from backprop_explorer.data.limits import MAX_SAMPLES
from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.evaluation import predict
from backprop_explorer.engine.network import Network
from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.experiments.limits import check_answer, check_evaluation
from backprop_explorer.experiments.serialising import JsonMatrix, to_json
from backprop_explorer.experiments.validation import Number
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.messages.errors import InputError

Cell = Number | bool | Annotated[str, Field(max_length=250)] | None


NewRows = Annotated[
    list[dict[str, Cell] | list[Cell]], Field(min_length=1, max_length=MAX_SAMPLES, fail_fast=True)
]


@dataclass(frozen=True)
class Prediction:
    """For `rows`, `predictions` has a number in the target's units, or a class's name, for each.
    `inputs` and `targets` are then the rows as the network takes them. A row that gives no true
    value has its prediction for a target."""

    outputs: JsonMatrix
    predictions: list[float] | list[str] | None = None
    inputs: JsonMatrix | None = None
    targets: JsonMatrix | None = None


def predict_rows(experiment: Experiment, rows: NewRows, say: Translator) -> Prediction:
    """Rows that name a built-in set's columns in the reader's language are answered in it."""
    encoding, translated = encoding_of(experiment), experiment.data.loaded.named_in(say).encoding
    if translated and translated.inputs[0].name in rows[0]:
        encoding = translated
    check_answer(len(rows) * sum(encoding.widths))
    inputs = new_rows.inputs_of(encoding, rows)
    outputs = outputs_of(experiment.network.built, inputs)
    predictions = encoding.decoded(outputs)
    given = (row.get(encoding.target.name) if isinstance(row, Mapping) else None for row in rows)
    truths: list[Any] = [
        guess if true in (None, "") else true
        for true, guess in zip(given, predictions, strict=True)
    ]
    targets = np.nan_to_num(new_rows.targets_of(encoding, truths))
    return Prediction(to_json(outputs), predictions, to_json(inputs), to_json(targets))


def encoding_of(experiment: Experiment) -> Encoding:
    if not (encoding := experiment.data.loaded.encoding):
        raise InputError("rows_need_a_table", ("rows",))
    return encoding


def outputs_of(network: Network, inputs: Array) -> Array:
    """A row of outputs for each row of inputs."""
    sizes = network.sizes
    if inputs.shape[1] != sizes[0]:
        raise InputError("input_width", ("inputs",), found=inputs.shape[1], wanted=sizes[0])
    check_evaluation(sizes, len(inputs))
    check_answer(sizes[-1] * len(inputs))
    if not np.isfinite(outputs := predict(network, inputs).T).all():
        raise InputError("overflow", ("network",))
    return outputs

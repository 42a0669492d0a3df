"""The forward pass alone: on a network's own inputs, or on new rows of an experiment's table."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, model_validator

from backprop_explorer.data import rows as new_rows
from backprop_explorer.data.encoding import Encoding
from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.evaluation import predict
from backprop_explorer.engine.network import Network
from backprop_explorer.limits import MAX_SAMPLES, check_answer, check_evaluation
from backprop_explorer.messages import InputError
from backprop_explorer.teaching.experiment import Experiment
from backprop_explorer.teaching.experiment.networks import NetworkSpec
from backprop_explorer.teaching.listing import Rows, listed
from backprop_explorer.teaching.validation import Matrix, Model, Number

Cell = Number | bool | Annotated[str, Field(max_length=250)] | None


class PredictRequest(Model):
    network: NetworkSpec | None = None
    inputs: Matrix | None = None
    """With `network`: one row for each sample, as the network takes it."""
    experiment: Experiment | None = None
    rows: (
        Annotated[
            list[dict[str, Cell] | list[Cell]],
            Field(min_length=1, max_length=MAX_SAMPLES, fail_fast=True),
        ]
        | None
    ) = None
    """With an `experiment` whose data is a table: each by column name, in the table's units."""

    @model_validator(mode="after")
    def _is_one_form(self) -> Self:
        given = {name for name, value in self.as_dict().items() if value is not None}
        if given not in ({"network", "inputs"}, {"experiment", "rows"}):
            raise InputError("predict_form")
        return self


@dataclass(frozen=True)
class Prediction:
    """For `rows`, `predictions` has a number in the target's units, or a class's name, for each.
    `inputs` and `targets` are then the rows as the network takes them. A row that gives no true
    value has its prediction for a target."""

    outputs: Rows
    predictions: list[float] | list[str] | None = None
    inputs: Rows | None = None
    targets: Rows | None = None


def prediction(request: PredictRequest) -> Prediction:
    if request.network:
        return Prediction(listed(outputs_of(request.network.built, np.array(request.inputs))))
    assert request.experiment
    encoding, rows = encoding_of(request.experiment), request.rows or []
    check_answer(len(rows) * sum(encoding.widths))
    inputs = new_rows.inputs_of(encoding, rows)
    outputs = outputs_of(request.experiment.network.built, inputs)
    predictions = encoding.decoded(outputs)
    given = (row.get(encoding.target.name) if isinstance(row, Mapping) else None for row in rows)
    truths: list[Any] = [
        guess if true in (None, "") else true
        for true, guess in zip(given, predictions, strict=True)
    ]
    targets = np.nan_to_num(new_rows.targets_of(encoding, truths))
    return Prediction(listed(outputs), predictions, listed(inputs), listed(targets))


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

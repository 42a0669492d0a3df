"""A network's answers to new rows."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from backprop_explorer.data.encoding import Encoding
from backprop_explorer.data.rows import inputs_of
from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.experiments.networks import NetworkSpec
from backprop_explorer.experiments.validation import BorrowedMatrix, Model
from backprop_explorer.library.building import AnyNetwork
from backprop_explorer.library.graphs import Graph
from backprop_explorer.library.training import Training
from backprop_explorer.library.values import numbers, plain
from backprop_explorer.messages.errors import InputError
from backprop_explorer.training.prediction import NewRows, encoding_of, outputs_of


class _Inputs(Model):
    network: NetworkSpec
    inputs: BorrowedMatrix


class _Rows(Model):
    rows: NewRows


def predict(
    source: Experiment | Training | AnyNetwork | Graph, rows: Any, *, scaled: bool = False
) -> NDArray[Any]:
    """For an experiment on a table: a number in the target's units, or a class's name, for each
    row. Rows are dictionaries, lists or a data frame, in the table's units.

    Otherwise, or with `scaled`: a row of outputs for each row of the network's own inputs.
    A model that opened as a graph takes them too."""
    source = source.experiment if isinstance(source, Training) else source
    if isinstance(source, Graph):
        return np.asarray(source.with_leaf("X", numbers(rows)).output)
    if isinstance(source, Experiment) and source.data.loaded.encoding and not scaled:
        encoding = encoding_of(source)
        encoded = inputs_of(encoding, _Rows.read({"rows": _records(rows, encoding)}).rows)
        return np.array(encoding.decoded(outputs_of(source.network.reread().built, encoded)))
    network = source.network if isinstance(source, Experiment) else source
    if getattr(network, "takes_scaled_rows", False) and not scaled:
        raise InputError("network_of_a_table")
    if isinstance(inputs := numbers(rows), np.ndarray) and inputs.ndim == 1:
        inputs = inputs[:, None] if getattr(network, "sizes", [0])[0] == 1 else inputs[None]
    given = _Inputs.read({"network": plain(network), "inputs": inputs})
    return outputs_of(given.network.built, given.inputs)


def _records(rows: Any, encoding: Encoding) -> Any:
    """A data frame's rows, or one row alone, as a list of rows. NaN is a gap."""
    if hasattr(rows, "columns"):
        names, known = list(rows.columns), [f.name for f in (*encoding.inputs, encoding.target)]
        # Without a header, pandas numbers columns from 0, and a table from 1.
        if 0 in names and "0" not in known:
            names = [name if isinstance(name, str) else name + 1 for name in names]
        rows = [
            dict(zip(map(str, names), row, strict=True))
            for row in zip(*(rows[name] for name in rows.columns), strict=True)
        ]
    elif isinstance(rows, dict):
        rows = [rows]
    elif hasattr(rows, "__array__"):
        rows = np.asarray(plain(rows)).tolist()

    def cell(value: Any) -> Any:
        value = value.item() if isinstance(value, np.generic) else value
        if isinstance(value, float) and value != value:
            return None
        return value if value is None or isinstance(value, int | float) else str(value)[:250]

    return [
        {str(name): cell(value) for name, value in row.items()}
        if isinstance(row, dict)
        else [cell(value) for value in np.array(row, object).ravel()]
        for row in rows
    ]

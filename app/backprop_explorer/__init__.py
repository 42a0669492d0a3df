"""Backpropagation, down to each number.

>>> import backprop_explorer as bp
>>> xor = bp.experiment(bp.network([2, 8, 1], ["tanh", "sigmoid"]), bp.dataset("xor"))
>>> bp.trace(xor).dw[1].shape
(8, 2)
"""

from backprop_explorer.exchange.models import from_sklearn, from_torch
from backprop_explorer.library import (
    Trace,
    Training,
    compare,
    dataset,
    experiment,
    export,
    load,
    network,
    network_of,
    predict,
    read_table,
    samples,
    save,
    trace,
    train,
)
from backprop_explorer.messages import InputError
from backprop_explorer.teaching.experiment import Experiment
from backprop_explorer.teaching.presets import preset_experiment as preset

__all__ = [
    "Experiment",
    "InputError",
    "Trace",
    "Training",
    "compare",
    "dataset",
    "experiment",
    "export",
    "from_sklearn",
    "from_torch",
    "load",
    "network",
    "network_of",
    "predict",
    "preset",
    "read_table",
    "samples",
    "save",
    "trace",
    "train",
]

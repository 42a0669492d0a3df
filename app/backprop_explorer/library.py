"""The Python API. It needs no server, and refuses bad input with the REST API's messages."""

import json
import warnings
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import inf
from os import PathLike
from pathlib import Path
from shutil import copymode
from tempfile import TemporaryDirectory
from typing import Any, Literal, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from backprop_explorer.data.encoding import Encoding
from backprop_explorer.data.rows import inputs_of
from backprop_explorer.data.tables import cache
from backprop_explorer.engine import trace as engine
from backprop_explorer.engine.network import ByLayer
from backprop_explorer.engine.operations.losses import Reduction
from backprop_explorer.exchange.exports import EXPORTS, ExportOptions, history_csv, require_form
from backprop_explorer.exchange.files import GraphFile, file_of, read_file
from backprop_explorer.exchange.player import framed
from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.experiments.formats import notes_on
from backprop_explorer.experiments.networks import Layer, Layers, NetworkSpec, Recipe
from backprop_explorer.experiments.presets import preset_experiment
from backprop_explorer.experiments.sources import DataSpec, InlineData, NamedData, TableData
from backprop_explorer.experiments.validation import BorrowedMatrix, Model, parsed_json
from backprop_explorer.graph_library import Graph
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.messages.errors import InputError, translator_for
from backprop_explorer.notation.symbols import NotationName, SampleLayout
from backprop_explorer.notation.verdicts import CheckReport
from backprop_explorer.stepping import check, comparison
from backprop_explorer.stepping.options import NotationOptions
from backprop_explorer.training import slices
from backprop_explorer.training.prediction import NewRows, encoding_of, outputs_of
from backprop_explorer.training.results import Results
from backprop_explorer.training.scores import Score
from backprop_explorer.training.setup import fit

AnyNetwork = Layers | Recipe
AnyData = InlineData | NamedData | TableData
FilePath = str | PathLike[str]


class Settings(TypedDict, total=False):
    loss: str
    rule: str
    learning_rate: float
    train_biases: bool
    optimizer: str
    momentum: float
    reduction: Reduction
    l1: float
    l2: float
    batch_size: int | None
    shuffle: bool
    seed: int


@dataclass(frozen=True, repr=False)
class Trace:
    """One pass. Its matrices are keyed by layer, as in `dw[1]`, and have samples as columns.
    With no targets, the losses are None and only `z` and `a` have layers. In a notebook it shows
    as the animated player, in its `notation`."""

    experiment: Experiment
    lang: str
    notation: NotationName
    samples_as: SampleLayout
    z: ByLayer
    a: ByLayer
    loss: float | None = None
    loss_after: float | None = None
    penalty: float | None = None
    error: ByLayer = field(default_factory=dict)
    da: ByLayer = field(default_factory=dict)
    dz: ByLayer = field(default_factory=dict)
    shares: ByLayer = field(default_factory=dict)
    dw: ByLayer = field(default_factory=dict)
    db: ByLayer = field(default_factory=dict)
    penalised: ByLayer = field(default_factory=dict)
    new_weights: ByLayer = field(default_factory=dict)
    new_biases: ByLayer = field(default_factory=dict)

    def __repr__(self) -> str:
        if self.loss is None:
            return "<Trace: a forward pass, with no targets>"
        return f"<Trace: loss {self.loss:.6g} → {self.loss_after:.6g}>"

    def _repr_html_(self) -> str:
        written = {"notation": self.notation, "samples_as": self.samples_as}
        return framed(export(self.experiment, "html", lang=self.lang, **written))


@dataclass(frozen=True, repr=False)
class Training:
    """`experiment` stands where training stopped: trace it, save it, or train it further."""

    experiment: Experiment
    score: Score
    history: list[Score]
    divergence: str | None
    results: Results | None

    def __repr__(self) -> str:
        return f"<Training: {self.divergence or self.score}>"

    def history_csv(self) -> str:
        return history_csv(self.history)


class _DataAlone(Model):
    data: DataSpec


class _Inputs(Model):
    network: NetworkSpec
    inputs: BorrowedMatrix


class _Rows(Model):
    rows: NewRows


def network(
    sizes: Sequence[int],
    activations: Sequence[str] = (),
    *,
    initialiser: str = "xavier",
    seed: int = 0,
) -> Recipe:
    """With drawn weights. `sizes` starts with the number of inputs."""
    return Recipe.read(
        _plain(
            {"sizes": sizes, "activations": activations, "initialiser": initialiser, "seed": seed}
        )
    )


def network_of(
    weights: Sequence[ArrayLike],
    biases: Sequence[ArrayLike] = (),
    activations: Sequence[str] = (),
    *,
    samples_as: SampleLayout = "columns",
) -> Layers:
    """A matrix has a row for each unit or, with samples as rows (X·W), for each input. Left out,
    biases are 0 and activations sigmoid."""
    if NotationOptions.read({"samples_as": samples_as}).samples_as == "rows":
        weights = [Layer.read({"weights": _plain(W)}).weights.T for W in weights]
    parts = {"weights": weights, "biases": [np.ravel(b) for b in biases], "activation": activations}
    if any(len(part) not in (0, len(weights)) for part in parts.values()):
        raise InputError(
            "layer_counts", weights=len(weights), biases=len(biases), activations=len(activations)
        )
    layers = [
        {name: part[l] for name, part in parts.items() if len(part)} for l in range(len(weights))
    ]
    return Layers.read(_plain({"layers": layers}))


def samples(inputs: ArrayLike, targets: ArrayLike | None = None) -> InlineData:
    """A row for each sample, used as given. Flat targets are one number for each sample.
    With none, a trace is the forward pass alone."""
    rows, wanted = _plain(inputs), _plain(targets)
    if isinstance(wanted, list) and wanted and not isinstance(wanted[0], list):
        wanted = [[target] for target in wanted]
    return InlineData.read({"inputs": rows, "targets": wanted})


def dataset(name: str, **options: object) -> NamedData:
    """A built-in set, such as `dataset("spirals", size=300, noise=0.2)`."""
    return NamedData.read(
        {"name": name}
        | {
            key: np.asarray(v).tolist() if key == "points" else _plain(v)
            for key, v in options.items()
        }
    )


def read_table(path: Any, target: str | int | None = None, **options: object) -> TableData:
    """A CSV, TSV, aligned-text or xlsx file, or a data frame. `report()` says what was done."""
    is_frame = hasattr(path, "to_csv")
    content = path.to_csv(index=False).encode() if is_frame else Path(path).read_bytes()
    file = {"table": cache.remember(content), "content": b64encode(content).decode()}
    return TableData.read(file | {"target": target and str(target), **_plain(options)})


def experiment(
    network: AnyNetwork | None, data: AnyData, **settings: Unpack[Settings]
) -> Experiment:
    """Without a network, it gets one that suits the data, and suitable settings."""
    if network is None:
        return fit(_DataAlone.read({"data": _plain(data)}).data).changed(**_plain(settings))
    return Experiment.read(_plain({"network": network, "data": data, **settings}))


def preset(name: str) -> Experiment:
    """One of the page's examples."""
    return preset_experiment(name)


def trace(
    experiment: Experiment,
    *,
    lang: str = "en",
    notation: NotationName = "da",
    samples_as: SampleLayout = "columns",
) -> Trace:
    """`notation` and `samples_as` are how it is shown, and change none of its arrays."""
    NotationOptions.read({"notation": notation, "samples_as": samples_as})
    experiment = experiment.reread()
    t: engine.Trace = experiment.stepped()
    forward = Trace(
        experiment, translator_for(lang).lang, notation, samples_as, t.before.z, t.before.a
    )
    if not t.has_targets:
        return forward
    return replace(
        forward,
        loss=t.before.loss,
        loss_after=t.after.loss,
        penalty=t.before.penalty,
        error=t.error,
        da=t.da,
        dz=t.dz,
        shares={l: shares.copy() for l, shares in t.shares.items()},
        dw=t.gradient.W,
        db=t.gradient.b,
        penalised=t.penalised.W,
        new_weights=t.after.network.W,
        new_biases=t.after.network.b,
    )


def gradient_check(
    experiment: Experiment, quantity: str | None = None, *, h: float | None = None, lang: str = "en"
) -> CheckReport:
    """Finite differences with the step h, for one parameter, such as "weights:1:0:1", or all."""
    options = check.CheckOptions.read(_plain({"quantity": quantity, "h": h}))
    return check.gradient_check(experiment.reread(), options, translator_for(lang))


def compare(
    experiment: Experiment, *, sample: int = 0, lang: str = "en"
) -> dict[str, comparison.ComparedRule]:
    """Each backward rule, measured against the true gradient."""
    options = comparison.CompareOptions.read(_plain({"sample": sample}))
    return {
        rule.rule: rule
        for rule in comparison.compare(experiment.reread(), options, translator_for(lang)).rules
    }


def train(
    experiment: Experiment,
    *,
    epochs: int | None = None,
    steps: int | None = None,
    until_loss: float | None = None,
    lang: str = "en",
) -> Training:
    """For that many more epochs or steps, whichever ends first, or until the loss is that low."""
    if epochs is None and steps is None:
        raise InputError("how_long")
    experiment = experiment.reread()
    until_epoch = None if epochs is None else experiment.progress.epoch + epochs
    goal = {
        "steps": 10**12 if steps is None else steps,
        "until_epoch": until_epoch,
        "until_loss": until_loss,
    }
    done = slices.train(
        experiment, slices.TrainOptions.read(_plain(goal)), translator_for(lang), inf
    )
    after = experiment.changed(network=done.network, state=done.state)
    history = [*(score for score in done.history if score.step < done.now.step), done.now]
    return Training(
        after, done.now, history, done.divergence.message if done.divergence else None, done.results
    )


def predict(source: Experiment | AnyNetwork, rows: Any, *, scaled: bool = False) -> NDArray[Any]:
    """For an experiment on a table: a number in the target's units, or a class's name, for each
    row. Rows are dictionaries, lists or a data frame, in the table's units.

    Otherwise, or with `scaled`: a row of outputs for each row of the network's own inputs."""
    if isinstance(source, Experiment) and source.data.loaded.encoding and not scaled:
        encoding = encoding_of(source)
        inputs = inputs_of(encoding, _Rows.read({"rows": _records(rows, encoding)}).rows)
        return np.array(encoding.decoded(outputs_of(source.network.reread().built, inputs)))
    network = source.network if isinstance(source, Experiment) else source
    if getattr(network, "takes_scaled_rows", False) and not scaled:
        raise InputError("network_of_a_table")
    given = _Inputs.read({"network": _plain(network), "inputs": _plain(rows)})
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
        rows = np.asarray(_plain(rows)).tolist()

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


def export(
    experiment: Experiment,
    form: Literal["html", "latex", "markdown", "numpy", "torch"],
    *,
    lang: str = "en",
    **options: object,
) -> str:
    """The options are those of /api/export: `notation`, `samples_as`, `by`, `sample`, `digits`,
    `step` and `steps`."""
    require_form(form)
    given = _plain(options)
    changes = {name: given.pop(name) for name in options if name in Experiment.model_fields}
    changed = experiment.reread().changed(**changes)
    return EXPORTS[form].write(changed, ExportOptions.read(given), translator_for(lang))


def save(experiment: Experiment | Graph, path: FilePath) -> None:
    """As a file that the page opens too."""
    held = experiment.computation if isinstance(experiment, Graph) else experiment.reread()
    text, target = json.dumps(file_of(held)), Path(path).resolve()
    # Written beside the old file and then moved over it, so that a failure leaves that whole.
    with TemporaryDirectory(dir=target.parent) as folder:
        written = Path(folder, target.name)
        written.write_text(text, "utf-8")
        if target.exists():
            copymode(target, written)
        written.replace(target)


def load(path: FilePath) -> Any:
    """The experiment or the graph that the file holds."""
    file = read_file(parsed_json(Path(path).read_bytes()))
    if isinstance(file, GraphFile):
        return Graph(file.graph)
    experiment = file.experiment
    for note in notes_on([experiment], Translator()):
        warnings.warn(note, stacklevel=2)
    return experiment


def _plain(value: Any) -> Any:
    """Tuples as lists, NumPy's numbers as Python's, and tensors and data frames as arrays.
    Flat arrays are lists, since they may hold sizes or names."""
    if isinstance(value, Model):
        return value.reread()
    if isinstance(value, dict):
        return {key: _plain(part) for key, part in value.items()}
    if isinstance(value, list | tuple | range):
        return [part if type(part) is float else _plain(part) for part in value]
    if hasattr(value, "__array__"):
        array = np.asarray(value.detach().cpu() if hasattr(value, "detach") else value)
        if array.ndim < 2:
            return (array.astype(float) if array.dtype == bool and array.ndim else array).tolist()
        return array
    return value

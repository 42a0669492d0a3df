"""The experiment file. A share link holds the same JSON, compressed."""

from base64 import b64encode
from typing import Annotated, Any, Literal

from pydantic import Field

from backprop_explorer.limits import MAX_LAYERS
from backprop_explorer.messages import InputError, shown
from backprop_explorer.teaching.experiment import Experiment, RuleName, Strength
from backprop_explorer.teaching.experiment.sources import TableData
from backprop_explorer.teaching.experiment.state import OptimizerName
from backprop_explorer.teaching.training.race import RacePlan
from backprop_explorer.teaching.validation import Index, Model, parsed_json
from backprop_explorer.teaching.viewpoint import Viewpoint

FORMAT, VERSION = "backprop-explorer", 1


class Settings(Model):
    """Only the ones that are given change."""

    rule: RuleName = "gradient"
    optimizer: OptimizerName = "sgd"
    learning_rate: Strength = 0
    batch_size: Annotated[int, Field(ge=1, le=10**9)] | None = None
    l1: Strength = 0
    l2: Strength = 0


class Change(Model):
    step: Index
    settings: Settings


class SavedScore(Model):
    step: Index
    epoch: float
    loss: float
    test_loss: float | None = None
    accuracy: float | None = None
    test_accuracy: float | None = None
    gradient_sizes: Annotated[list[float], Field(max_length=MAX_LAYERS, fail_fast=True)]


class SavedRun(Model):
    """How the experiment got where it is. `start` holds the fields that were different at first."""

    start: dict[str, Any]
    changes: Annotated[list[Change], Field(max_length=10_000, fail_fast=True)] = []
    history: Annotated[list[SavedScore], Field(max_length=10_000, fail_fast=True)] = []


class ExperimentFile(Model):
    format: Literal["backprop-explorer"] = "backprop-explorer"
    version: Literal[1] = 1
    experiment: Experiment
    viewpoint: Viewpoint = Viewpoint()
    run: SavedRun | None = None
    race: RacePlan | None = None
    """The race in view. It is run again on opening."""

    def first_experiment(self) -> Experiment:
        return self.experiment.changed(**self.run.start) if self.run else self.experiment


def read_file(content: bytes) -> ExperimentFile:
    """A bare experiment, as /api/trace takes it, opens too."""
    given = parsed_json(content)
    if isinstance(given, dict) and "network" in given:
        given = {"format": FORMAT, "experiment": given}
    if not isinstance(given, dict) or given.get("format") != FORMAT:
        raise InputError("not_an_experiment")
    if given.get("version", VERSION) != VERSION:
        raise InputError(
            "unknown_version", ("version",), found=shown(given["version"]), known=VERSION
        )
    file = ExperimentFile.read(given)
    first, last = file.first_experiment(), file.experiment
    is_of_a_run = (
        first.network.sizes == last.network.sizes and first.progress.step <= last.progress.step
    )
    scores = file.run.history if file.run else []
    if not is_of_a_run or any(
        len(s.gradient_sizes) != len(last.network.activations) for s in scores
    ):
        raise InputError("foreign_run", ("run",))
    return file


def file_of(experiment: Experiment) -> dict[str, Any]:
    """With an uploaded table's bytes, so that it opens anywhere."""
    file = ExperimentFile(experiment=experiment).model_dump()
    if isinstance(experiment.data, TableData):
        file["experiment"]["data"]["content"] = b64encode(experiment.data.file_bytes()).decode()
    return file

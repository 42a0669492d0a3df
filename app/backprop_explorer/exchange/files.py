"""The experiment file. A share link holds the same JSON, compressed."""

from typing import Any, Literal

from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.experiments.formats import Version, upgraded
from backprop_explorer.experiments.sources import TableData
from backprop_explorer.experiments.validation import Model
from backprop_explorer.experiments.viewpoint import Viewpoint
from backprop_explorer.messages.errors import InputError
from backprop_explorer.training.race import RacePlan
from backprop_explorer.training.saved import SavedRun

FORMAT = "backprop-explorer"


class ExperimentFile(Model):
    format: Literal["backprop-explorer"] = "backprop-explorer"
    version: Version = 3
    experiment: Experiment
    viewpoint: Viewpoint = Viewpoint()
    run: SavedRun | None = None
    race: RacePlan | None = None
    """The race in view. It is run again on opening."""

    def first_experiment(self) -> Experiment:
        return self.run.first_experiment(self.experiment) if self.run else self.experiment


def read_file(given: object) -> ExperimentFile:
    """From parsed JSON. A bare experiment, as /api/trace takes it, opens too."""
    if isinstance(given, dict) and "network" in given:
        given = {"format": FORMAT, "experiment": given}
    file = ExperimentFile.read(upgraded(given, FORMAT, InputError("not_an_experiment")))
    return file.changed(run=file.run and file.run.checked(file.experiment))


def file_of(experiment: Experiment) -> dict[str, Any]:
    """With what it uses of its table, so that it opens anywhere."""
    file = ExperimentFile(experiment=experiment).model_dump()
    if isinstance(experiment.data, TableData):
        file["experiment"]["data"] = experiment.data.with_its_table()
    return file

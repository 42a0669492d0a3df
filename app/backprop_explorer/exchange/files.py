"""The experiment file. A share link holds the same JSON, compressed."""

from typing import Any, Literal

from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.experiments.formats import Version, upgraded
from backprop_explorer.experiments.sources import TableData
from backprop_explorer.experiments.validation import Model
from backprop_explorer.experiments.viewpoint import Viewpoint
from backprop_explorer.graphs.computation import Computation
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


class GraphFile(Model):
    format: Literal["backprop-explorer"] = "backprop-explorer"
    version: Version = 3
    graph: Computation
    viewpoint: Viewpoint = Viewpoint(page="graph")


def read_file(given: object) -> ExperimentFile | GraphFile:
    """From parsed JSON. What /api/trace or /api/graph/trace takes opens too."""
    if isinstance(given, dict) and "program" in given:
        given = {"format": FORMAT, "graph": given}
    if isinstance(given, dict) and "network" in given:
        given = {"format": FORMAT, "experiment": given}
    if "graph" in (fields := upgraded(given, FORMAT, InputError("not_an_experiment"))):
        drawn = GraphFile.read(fields)
        drawn.graph.circuit()  # which checks it
        return drawn.changed(viewpoint=drawn.viewpoint.of_a_graph())
    file = ExperimentFile.read(fields)
    run = file.run and file.run.checked(file.experiment)
    return file.changed(run=run, viewpoint=file.viewpoint.of_a_network())


def file_of(experiment: Experiment | Computation) -> dict[str, Any]:
    """With what it uses of its table, so that it opens anywhere."""
    if isinstance(experiment, Computation):
        return GraphFile(graph=experiment).model_dump()
    file = ExperimentFile(experiment=experiment).model_dump()
    if isinstance(experiment.data, TableData):
        file["experiment"]["data"] = experiment.data.with_its_table()
    return file

"""What a scene's task asks the learner to do, so that a clicker can do it for them."""

from dataclasses import dataclass
from math import inf
from typing import Annotated, Any

from pydantic import Field

from backprop_explorer.course.lessons.figures import Figures
from backprop_explorer.course.lessons.tools import DepthRequest, ShapesRequest
from backprop_explorer.experiments.edits.editing import EditOptions, edit
from backprop_explorer.experiments.edits.shape import SetActivation, SetLoss
from backprop_explorer.experiments.edits.values import SetValue
from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.experiments.networks import Recipe
from backprop_explorer.experiments.validation import Model
from backprop_explorer.experiments.viewpoint import Viewpoint
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.training.slices import TrainOptions, train

Edit = Annotated[SetValue | SetActivation | SetLoss, Field(discriminator="action")]


@dataclass(frozen=True)
class Stage:
    """How a scene stands after a move. `shapes` and `depth` are its tool's settings."""

    experiment: Experiment
    viewpoint: Viewpoint
    shapes: ShapesRequest | None = None
    depth: DepthRequest | None = None


class Move(Model):
    """One press of a clicker. What it leaves out stays as it was."""

    experiment: dict[str, Any] = {}
    """The fields that change. Of a network that is a recipe, only those that change."""
    graph: dict[str, Any] = {}
    """The same, in a scene of a graph."""
    edits: Annotated[list[Edit], Field(max_length=20)] = []
    updates: Annotated[int, Field(ge=0, le=10_000)] = 0
    viewpoint: dict[str, Any] = {}
    shapes: ShapesRequest | None = None
    depth: DepthRequest | None = None

    def made(self, stage: Stage, figures: Figures) -> Stage:
        experiment, changes = stage.experiment, dict(self.experiment)
        network = changes.get("network")
        is_recipe = isinstance(network, dict) and "layers" not in network
        if is_recipe and isinstance(experiment.network, Recipe):
            changes["network"] = experiment.network.as_dict() | changes["network"]
        experiment = experiment.changed(**changes)
        figures.charge_for_passes(experiment, 1 + len(self.edits) + self.updates)
        for change in self.edits:
            experiment = edit(experiment, change, EditOptions(), Translator()).experiment
        if self.updates:
            done = train(experiment, TrainOptions(steps=self.updates), Translator(), inf)
            experiment = experiment.changed(network=done.network, state=done.state)
        return Stage(
            experiment,
            stage.viewpoint.changed(**self.viewpoint).of_a_network(),
            self.shapes,
            self.depth,
        )

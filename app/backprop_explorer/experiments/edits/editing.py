"""One change to an experiment. What must change with it does, and the answer says so."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from backprop_explorer.experiments.edits.draft import Draft
from backprop_explorer.experiments.edits.shape import (
    AddLayer,
    Initialise,
    RemoveLayer,
    Resize,
    SetActivation,
    SetLoss,
)
from backprop_explorer.experiments.edits.values import (
    AddSample,
    Paste,
    RemoveSample,
    SetValue,
    UseTargets,
)
from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.experiments.networks import InitialiserName
from backprop_explorer.experiments.validation import Model, Seed
from backprop_explorer.messages.catalogues import Translator

Edit = Annotated[
    SetValue
    | Paste
    | AddSample
    | RemoveSample
    | UseTargets
    | Resize
    | AddLayer
    | RemoveLayer
    | SetActivation
    | SetLoss
    | Initialise,
    Field(discriminator="action"),
]


class EditOptions(Model):
    initialiser: InitialiserName = "xavier"
    """For any weight that has to be drawn."""
    seed: Seed = 0
    redraw: bool = False
    """Draw all weights afresh after the edit."""


@dataclass(frozen=True)
class Edited:
    experiment: Experiment
    notes: list[str]


def edit(before: Experiment, change: Edit, options: EditOptions, say: Translator) -> Edited:
    draft = Draft.of(before, options.initialiser, options.seed)
    change.apply(draft)
    if options.redraw:
        Initialise(action="initialise").apply(draft)
    experiment = draft.finished()
    now = {"loss": say(f"loss.{draft.loss}"), "output": say(f"activation.{draft.g[draft.depth]}")}
    return Edited(experiment, [say(f"note.{note}", **now) for note in dict.fromkeys(draft.notes)])

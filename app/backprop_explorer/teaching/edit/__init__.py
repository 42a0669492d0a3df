"""One change to an experiment. What must change with it does, and the answer says so."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from backprop_explorer.messages import Voice
from backprop_explorer.teaching.edit.draft import Draft
from backprop_explorer.teaching.edit.shape import (
    AddLayer,
    Initialise,
    RemoveLayer,
    Resize,
    SetActivation,
    SetLoss,
)
from backprop_explorer.teaching.edit.values import AddSample, Paste, RemoveSample, SetValue
from backprop_explorer.teaching.experiment import Experiment
from backprop_explorer.teaching.experiment.networks import InitialiserName
from backprop_explorer.teaching.validation import Model, Seed

Edit = Annotated[
    SetValue
    | Paste
    | AddSample
    | RemoveSample
    | Resize
    | AddLayer
    | RemoveLayer
    | SetActivation
    | SetLoss
    | Initialise,
    Field(discriminator="action"),
]


class EditRequest(Model):
    experiment: Experiment
    edit: Edit
    initialiser: InitialiserName = "xavier"
    """For any weight that has to be drawn."""
    seed: Seed = 0


@dataclass(frozen=True)
class Edited:
    experiment: Experiment
    notes: list[str]


def edit(request: EditRequest, say: Voice) -> Edited:
    draft = Draft.of(request.experiment, request.initialiser, request.seed)
    request.edit.apply(draft)
    experiment = draft.finished()
    now = {"loss": say(f"loss.{draft.loss}"), "output": say(f"activation.{draft.g[-1]}")}
    return Edited(experiment, [say(f"note.{note}", **now) for note in dict.fromkeys(draft.notes)])

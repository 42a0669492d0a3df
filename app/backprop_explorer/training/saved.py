"""A training run as a file, a link or a lesson's scene holds it."""

from typing import Annotated, Any, Self

from pydantic import Field, field_serializer

from backprop_explorer.experiments.experiment import Experiment, Momentum, RuleName, Strength
from backprop_explorer.experiments.limits import MAX_LAYERS
from backprop_explorer.experiments.networks import NetworkSpec
from backprop_explorer.experiments.state import OptimizerName, State
from backprop_explorer.experiments.validation import Index, Model
from backprop_explorer.messages.errors import InputError


class ChangedSettings(Model):
    """Only the ones that are given change."""

    rule: RuleName = "gradient"
    optimizer: OptimizerName = "sgd"
    learning_rate: Strength = 0
    batch_size: Annotated[int, Field(ge=1, le=10**9)] | None = None
    l1: Strength = 0
    l2: Strength = 0
    momentum: Momentum = 0.9
    shuffle: bool = True


class Change(Model):
    step: Index
    settings: ChangedSettings

    @field_serializer("settings")
    def _given_only(self, settings: ChangedSettings):  # type: ignore[no-untyped-def]  # keeps the schema
        return settings.model_dump(exclude_unset=True)


class SavedScore(Model):
    step: Index
    epoch: float
    loss: float
    penalty: float | None = None
    test_loss: float | None = None
    accuracy: float | None = None
    test_accuracy: float | None = None
    gradient_sizes: Annotated[list[float], Field(max_length=MAX_LAYERS, fail_fast=True)]


class Checkpoint(Model):
    network: NetworkSpec
    state: State | None = None


class SavedRun(Model):
    """How an experiment got where it is. `start` holds the fields that were different at first."""

    start: dict[str, Any]
    changes: Annotated[list[Change], Field(max_length=10_000, fail_fast=True)] = []
    history: Annotated[list[SavedScore], Field(max_length=10_000, fail_fast=True)] = []
    end: Checkpoint | None = None
    """The furthest step made, where the experiment stands at an earlier one."""

    def first_experiment(self, now: Experiment) -> Experiment:
        return Experiment.read(now.as_dict() | self.start)

    def checked(self, now: Experiment) -> Self:
        """With the defaults of its start filled in."""
        first = self.first_experiment(now)
        last = now.changed(**self.end.as_dict()) if self.end else now
        depth = len(now.network.activations)
        if not (
            first.network.sizes == now.network.sizes == last.network.sizes
            and first.progress.step <= now.progress.step <= last.progress.step
            and all(len(score.gradient_sizes) == depth for score in self.history)
        ):
            raise InputError("foreign_run", ("run",))
        return self.changed(start=first.model_dump(include=set(self.start)))

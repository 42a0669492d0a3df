"""An experiment: a network, its data, and how it learns. The page, REST and Python share it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from backprop_explorer.data.dataset import Samples
from backprop_explorer.data.limits import MAX_MAGNITUDE
from backprop_explorer.engine.batches import Batches
from backprop_explorer.engine.operations.losses import LOSSES, SUM_TOLERANCE, Reduction
from backprop_explorer.engine.optimizers import OPTIMIZERS
from backprop_explorer.engine.rules import RULES
from backprop_explorer.engine.trace import PassOverflowError, Trace, trace, trace_forward
from backprop_explorer.engine.training import Snapshot, Trainer
from backprop_explorer.engine.update import LearningSettings, OptimizerState
from backprop_explorer.experiments.limits import check_batch, count_parameters, pass_cost
from backprop_explorer.experiments.networks import NetworkSpec, outline_of
from backprop_explorer.experiments.sources import DataSpec
from backprop_explorer.experiments.state import OptimizerName, State
from backprop_explorer.experiments.validation import Model, Seed, one_of
from backprop_explorer.messages.errors import InputError

LossName = Annotated[str, one_of(LOSSES)]
RuleName = Annotated[str, one_of(RULES)]
Momentum = Annotated[float, Field(ge=0, le=1)]
Strength = Annotated[float, Field(ge=0, le=MAX_MAGNITUDE)]


@contextmanager
def refusing_overflow() -> Iterator[None]:
    try:
        yield
    except PassOverflowError as error:
        raise InputError(f"overflow_{error.phase}", ("network",), layer=error.layer) from None


class Experiment(Model):
    network: NetworkSpec
    data: DataSpec
    loss: LossName = "half_squared_error"
    rule: RuleName = "gradient"
    learning_rate: Strength = 0.1
    train_biases: bool = True
    optimizer: OptimizerName = "sgd"
    momentum: Momentum = 0.9
    """For the optimizer `momentum`: v = momentum · v + gradient."""
    reduction: Reduction = "mean"
    """Whether the loss is the mean of the samples' losses, or their sum."""
    l1: Strength = 0.0
    """Adds l1 · sign(w) to each weight's gradient."""
    l2: Strength = 0.0
    """Adds l2 · w to each weight's gradient."""
    batch_size: Annotated[int, Field(ge=1, le=10**9)] | None = None
    """All the samples when left out."""
    shuffle: bool = True
    """False takes the samples in the given order, in every epoch."""
    seed: Seed = 0
    """Of the shuffle."""
    state: State | None = None
    """From the last answer, to go on where it stopped."""

    def __repr__(self) -> str:
        fields = type(self).model_fields
        chosen = [
            name for name in list(fields)[2:-1] if getattr(self, name) != fields[name].default
        ]
        parts = [outline_of(self.network), f"{len(self.data.loaded.train)} samples"]
        parts += [f"{name}={getattr(self, name)!r}" for name in chosen]
        parts += [f"at step {self.progress.step}"] * bool(self.state)
        return f"<Experiment: {', '.join(parts)}>"

    @property
    def progress(self) -> State:
        return self.state or State()

    @property
    def settings(self) -> LearningSettings:
        return LearningSettings(
            loss=LOSSES[self.loss],
            rule=RULES[self.rule],
            learning_rate=self.learning_rate,
            train_biases=self.train_biases,
            optimizer=OPTIMIZERS[self.optimizer],
            l1=self.l1,
            l2=self.l2,
            momentum=self.momentum,
            reduction=self.reduction,
        )

    @property
    def optimizer_state(self) -> OptimizerState:
        return self.progress.optimizer_state(self.network.built, OPTIMIZERS[self.optimizer])

    @property
    def batches(self) -> Batches:
        samples = len(self.data.loaded.train)
        size = min(self.batch_size or samples, samples)
        check_batch(self.network.sizes, size)
        return Batches(samples, size, self.seed, self.shuffle)

    @cached_property
    def batch(self) -> Samples:
        """The samples of the next update."""
        return self.data.loaded.train.take(self.batches.at(self.progress.position))

    def changed(self, /, **changes: object) -> Self:
        """Another network starts afresh, unless a `state` comes with it."""
        if changes.get("network", self.network) != self.network:
            changes = {"state": None} | changes
        return super().changed(**changes)

    def pass_cost(self, samples: int, stack: int = 1) -> float:
        return pass_cost(self.network.sizes, self.network.activations, samples, stack)

    def step_cost(self, stack: int = 1) -> float:
        """A pass and its update. Each moment, penalty and ratio sweeps the weights again."""
        sizes, ratio = self.network.sizes, bool(RULES[self.rule].denominator)
        sweeps = len(OPTIMIZERS[self.optimizer].moments) + bool(self.l1) + bool(self.l2) + ratio
        calls = 4 * sweeps + 12 * ratio * (len(sizes) - 2)
        update = calls + 0.003 * sweeps * stack * count_parameters(sizes)
        return self.pass_cost(self.batches.size, stack) + update

    @property
    def carried_numbers(self) -> int:
        """How many numbers its network and state hold, once it has made an update."""
        return count_parameters(self.network.sizes) * (1 + len(self.settings.optimizer.moments))

    def traced(self, rule: str | None = None) -> Trace:
        """The next update, exactly as training would make it; or as another rule would."""
        self.require_targets()
        X, Y = self.batch.inputs.T, self.batch.targets.T
        settings = replace(self.settings, rule=RULES[rule or self.rule])
        with refusing_overflow():
            return trace(self.network.built, X, Y, settings, self.optimizer_state)

    def stepped(self) -> Trace:
        """As far as the data allows: with no targets, the forward pass alone."""
        if self.data.loaded.has_targets:
            return self.traced()
        with refusing_overflow():
            return trace_forward(self.network.built, self.batch.inputs.T)

    def require_targets(self) -> None:
        if not self.data.loaded.has_targets:
            raise InputError("no_targets", ("data", "targets"))

    def trainer(self, start: Snapshot) -> Trainer:
        samples = self.data.loaded.train
        return Trainer(start, self.settings, samples.inputs, samples.targets, self.batches)

    def state_after(self, traced: Trace) -> State:
        position = self.batches.after(self.progress.position)
        return State.of(position, traced.settings.optimizer, traced.onward[1])

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        data, sizes = self.data.loaded, self.network.sizes
        inputs, outputs = data.widths
        if inputs != sizes[0]:
            raise InputError(
                "input_width",
                ("data", "inputs"),
                found=inputs,
                wanted=sizes[0],
                hint="transposed" * (len(data.train) == sizes[0]),
            )
        if outputs != sizes[-1] and data.has_targets:
            raise InputError(
                "target_width",
                ("data", "targets"),
                found=outputs,
                wanted=sizes[-1],
                hint="transposed" * (len(data.train) == sizes[-1] > 1),
            )
        if self.progress.row >= len(data.train):
            raise InputError("foreign_state", ("state", "row"))
        output, needed = self.network.activations[-1], LOSSES[self.loss].output
        if needed and output != needed:
            raise InputError("loss_output", ("loss",), loss=self.loss, needed=needed, found=output)
        if data.encoding:
            self.network.expect_scaled_rows()
        if needed and data.has_targets:
            _check_probabilities(data.train, sum_to_one=needed == "softmax")
        return self


def _check_probabilities(samples: Samples, *, sum_to_one: bool) -> None:
    targets = samples.targets
    if targets.min() < 0 or targets.max() > 1:
        row, column = map(int, np.argwhere((targets < 0) | (targets > 1))[0])
        where, found = ("data", "targets", row, column), f"{targets[row, column]:.9g}"
        raise InputError("target_range", where, row=row + 1, found=found)
    if sum_to_one and len(off := np.flatnonzero(np.abs(targets.sum(1) - 1) > SUM_TOLERANCE)):
        row, found = int(off[0]), f"{targets[off[0]].sum():.9g}"
        raise InputError("target_sum", ("data", "targets", row), row=row + 1, found=found)

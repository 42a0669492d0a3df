"""How a run is doing at one step."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from backprop_explorer.data.dataset import Dataset, Samples
from backprop_explorer.data.limits import MAX_MAGNITUDE
from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.evaluation import Evaluation, accuracy, evaluate
from backprop_explorer.engine.network import Network
from backprop_explorer.engine.propagation import Pass
from backprop_explorer.engine.training import Snapshot
from backprop_explorer.engine.update import LearningSettings
from backprop_explorer.experiments.limits import largest_batch

MOST_WATCHED = 500


@dataclass(frozen=True)
class Score:
    """Losses leave the `penalty` out. Without a test split, or classes, those fields are null.
    `gradient_sizes` has the root mean square of each layer's dW."""

    step: int
    epoch: float
    loss: float
    penalty: float
    test_loss: float | None
    accuracy: float | None
    test_accuracy: float | None
    gradient_sizes: list[float]


def watched_samples(data: Dataset, sizes: tuple[int, ...]) -> Samples:
    """The training samples or, of a large set, an even spread of them."""
    return data.train.spread(min(MOST_WATCHED, largest_batch(sizes)))


def accuracy_on(samples: Samples, result: Evaluation, data: Dataset) -> Array | None:
    if data.task == "regression":
        return None
    return accuracy(result.outputs, samples.targets, exclusive=data.task == "classes")


@dataclass(frozen=True)
class Inspection:
    """A run at one step, measured as far as is asked."""

    snapshot: Snapshot
    data: Dataset
    settings: LearningSettings

    @property
    def network(self) -> Network:
        return self.snapshot.network

    @cached_property
    def train(self) -> Evaluation:
        return evaluate(
            self.network, self.data.train.inputs, self.data.train.targets, self.settings
        )

    @cached_property
    def test(self) -> Evaluation | None:
        test = self.data.test
        return evaluate(self.network, test.inputs, test.targets, self.settings) if test else None

    @cached_property
    def watched(self) -> Pass:
        samples = watched_samples(self.data, self.network.sizes)
        run = self.settings.pass_through(self.network, len(samples))
        run.forward(samples.inputs.T)
        run.backward(samples.targets.T)
        return run

    @cached_property
    def score(self) -> Score:
        position, test = self.snapshot.position, self.test
        # Sums can be compared only over equally many samples.
        is_summed = test and self.settings.reduction == "sum"
        scale = len(self.data.train) / len(self.data.test) if is_summed else 1
        return Score(
            step=position.step,
            epoch=position.epoch + position.row / len(self.data.train),
            loss=float(self.train.loss),
            penalty=self.settings.penalty(self.network),
            test_loss=scale * float(test.loss) if test else None,
            accuracy=self._accuracy(self.data.train, self.train),
            test_accuracy=self._accuracy(self.data.test, test) if test else None,
            gradient_sizes=[
                float(np.sqrt(np.vdot(dW.T, dW.T) / dW.size))
                for dW in self.watched.gradient.W.values()
            ],
        )

    @property
    def is_sound(self) -> bool:
        """Whether it can be shown, and sent back to go on."""
        score = self.score
        shown = np.array([score.loss, score.penalty, score.test_loss or 0, *score.gradient_sizes])
        is_held = all(np.isfinite(moment).all() for moment in self.snapshot.optimizer_state.moments)
        return is_held and all(
            np.abs(v).max() <= MAX_MAGNITUDE for v in (shown, self.network.parameters)
        )

    def _accuracy(self, samples: Samples, result: Evaluation) -> float | None:
        right = accuracy_on(samples, result, self.data)
        return None if right is None else float(right)

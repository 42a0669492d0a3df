"""The numbers in a lesson's text come from the engine: `{{z:1:0}}` is that unit's z."""

import re
from contextlib import suppress
from math import inf

from backprop_explorer.effort import spend
from backprop_explorer.engine.comparison import total
from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.experiments.limits import MAX_LESSON_COST, count_parameters
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.messages.errors import InputError
from backprop_explorer.notation.numbers import format_number, format_percent
from backprop_explorer.notation.quantities import parse, value_of
from backprop_explorer.training.slices import Trained, TrainOptions, train

_FIGURE = re.compile(r"\{\{([\w:]{1,60})(?: under (\w{1,30}))?(%?)\}\}")
SCORES = ("loss", "test_loss", "accuracy", "test_accuracy")


class Figures:
    """Works out the figures of one lesson, within one bound on the work."""

    def __init__(self) -> None:
        self.budget = float(MAX_LESSON_COST)
        self.last_run: tuple[Experiment, Trained] | None = None

    def put_in(self, text: str, experiment: Experiment, epochs: int | None) -> str:
        """What names no figure stays as it was written."""

        def figure(match: re.Match[str]) -> str:
            name, rule, as_percent = match.groups()
            value = None
            with suppress(InputError):
                value = self._value(
                    name, experiment.changed(rule=rule) if rule else experiment, epochs
                )
            if self.budget < 0:
                raise InputError("lesson_too_costly")
            return (
                match[0]
                if value is None
                else format_percent(value)
                if as_percent
                else format_number(value)
            )

        return _FIGURE.sub(figure, text)

    def _charge(self, cost: float) -> None:
        """A lesson's cost shows only as its text is read, so it is announced here."""
        self.budget -= cost
        if self.budget < 0:
            raise InputError("lesson_too_costly")
        spend(cost)

    def _value(self, name: str, experiment: Experiment, epochs: int | None) -> float | None:
        sizes, (kind, _, rest) = experiment.network.sizes, name.partition(":")
        if name == "parameters":
            return count_parameters(sizes)
        if kind == "trained" and epochs and rest in SCORES:
            score: float | None = getattr(self._trained(experiment, epochs).now, rest)
            return score
        self._charge(1_000 + 5 * experiment.pass_cost(experiment.batches.size))
        trace = experiment.traced()
        if kind == "total":
            l, _, sample = parse(f"error:{rest}:0", trace.network.sizes, trace.samples).at
            return total(trace.error[l][:, sample])
        return value_of(trace, parse(name, trace.network.sizes, trace.samples))

    def _trained(self, experiment: Experiment, epochs: int) -> Trained:
        if not self.last_run or self.last_run[0] is not experiment:
            steps = epochs * experiment.batches.per_epoch
            scoring = min(steps, 1_000) * experiment.pass_cost(len(experiment.data.loaded.train))
            self._charge(steps * experiment.step_cost() + scoring)
            options = TrainOptions(steps=steps, until_epoch=epochs)
            self.last_run = experiment, train(experiment, options, Translator(), inf)
        return self.last_run[1]

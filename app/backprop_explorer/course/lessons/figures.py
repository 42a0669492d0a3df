"""The numbers in a lesson's text come from the engine: `{{z:1:0}}` is that unit's z, and
`{{z:1:0 after}}` is its z after the scene's moves. In a graph they are `{{value:q}}`,
`{{gradient:W:0:1}}`, and `{{size:h:0}}` for the length of the gradient at h's first binding."""

import re
from contextlib import suppress
from math import inf, isfinite

from backprop_explorer.effort import spend
from backprop_explorer.engine.arrays import ignore_overflow
from backprop_explorer.engine.comparison import total
from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.experiments.limits import MAX_LESSON_COST, count_parameters
from backprop_explorer.graphs.computation import Computation
from backprop_explorer.graphs.notation.pen import cell_named
from backprop_explorer.graphs.picture import length_of
from backprop_explorer.graphs.trace import PASSES, GraphTrace
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.messages.errors import InputError
from backprop_explorer.notation.numbers import format_number, format_percent
from backprop_explorer.notation.quantities import OF_FORWARD_PASS, parse, value_of
from backprop_explorer.training.slices import Trained, TrainOptions, train

_FIGURE = re.compile(r"\{\{([\w:]{1,60})(?: under (\w{1,30}))?( after)?(%?)\}\}")
SCORES = ("loss", "test_loss", "accuracy", "test_accuracy", "penalty")

Subject = Experiment | Computation


class Figures:
    """Works out the figures of one lesson, within one bound on the work."""

    def __init__(self) -> None:
        self.budget = float(MAX_LESSON_COST)
        self.runs: list[tuple[Experiment, Trained]] = []

    def put_in(self, text: str, first: Subject, last: Subject, epochs: int | None) -> str:
        """What names no figure stays as it was written."""

        def figure(match: re.Match[str]) -> str:
            name, rule, is_after, as_percent = match.groups()
            subject, value = last if is_after else first, None
            with suppress(InputError):
                if isinstance(subject, Computation):
                    value = self._of_graph(name, subject)
                else:
                    value = self._value(
                        name, subject.changed(rule=rule) if rule else subject, epochs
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

    def charge_for_passes(self, experiment: Experiment, count: int) -> None:
        self.charge(count * (1_000 + 5 * experiment.pass_cost(experiment.batches.size)))

    def charge_for_reading(self, graph: Computation, count: int = 1) -> None:
        program = graph.parsed
        self.charge(count * (300 + program.reading_cost + PASSES * program.cost))

    def charge(self, cost: float) -> None:
        """A lesson's cost shows only as its text is read, so it is announced here."""
        self.budget -= cost
        if self.budget < 0:
            raise InputError("lesson_too_costly")
        spend(cost)

    @ignore_overflow
    def _of_graph(self, name: str, graph: Computation) -> float | None:
        self.charge_for_reading(graph)
        trace = GraphTrace(graph).require_finite()
        if size := re.fullmatch(r"size:(\w+):([0-9]{1,5})", name):
            nodes = trace.program.bindings.get(size[1], [])[int(size[2]) :]
            return length_of(trace.gradient(nodes[0])) if nodes else None
        value = cell_named(trace.program, name).number_in(trace)
        return value if isfinite(value) else None

    def _value(self, name: str, experiment: Experiment, epochs: int | None) -> float | None:
        sizes, (kind, _, rest) = experiment.network.sizes, name.partition(":")
        if name == "parameters":
            return count_parameters(sizes)
        if kind == "trained" and epochs and rest in SCORES:
            score: float | None = getattr(self._trained(experiment, epochs).now, rest)
            return score
        self.charge_for_passes(experiment, 1)
        trace = experiment.stepped()
        if kind not in OF_FORWARD_PASS:
            experiment.require_targets()
        if kind == "total":
            l, _, sample = parse(f"error:{rest}:0", trace.network.sizes, trace.samples).at
            return total(trace.error[l][:, sample])
        value = value_of(trace, parse(name, trace.network.sizes, trace.samples))
        return value if isfinite(value) else None

    def _trained(self, experiment: Experiment, epochs: int) -> Trained:
        known = next((run for start, run in self.runs if start is experiment), None)
        if not known:
            steps = epochs * experiment.batches.per_epoch
            scoring = min(steps, 1_000) * experiment.pass_cost(len(experiment.data.loaded.train))
            self.charge(steps * experiment.step_cost() + scoring)
            options = TrainOptions(steps=steps, until_epoch=epochs)
            known = train(experiment, options, Translator(), inf)
            self.runs = [*self.runs[-1:], (experiment, known)]  # a scene's first, and its last
        return known

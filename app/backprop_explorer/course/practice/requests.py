"""How a problem is asked for: by its kind and seed, or as a pass with blanks."""

from functools import cached_property
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from backprop_explorer.course.practice.built_in import NAMES, posed, solved
from backprop_explorer.course.practice.graph_subject import GraphSubject
from backprop_explorer.course.practice.network_subject import NetworkSubject
from backprop_explorer.course.practice.own import GivenNumbers, solved_on
from backprop_explorer.course.practice.solved import Solved
from backprop_explorer.course.practice.subject import Subject
from backprop_explorer.course.practice.varying import varied_computation, varied_experiment
from backprop_explorer.effort import spend
from backprop_explorer.engine.randomness import seeded
from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.experiments.limits import MAX_BLANKS, MAX_DECIMALS
from backprop_explorer.experiments.networks import Layers
from backprop_explorer.experiments.validation import Seed, one_of
from backprop_explorer.graphs.computation import Computation
from backprop_explorer.messages.errors import InputError
from backprop_explorer.notation.quantities import Quantity
from backprop_explorer.notation.symbols import NotationName
from backprop_explorer.stepping.options import NotationOptions

DRAWS = 40  # of other numbers, before the teacher's own are used
DRAW_COST = 3_000  # microseconds, for a built-in kind


class PosingOptions(NotationOptions):
    notation: NotationName = "error"
    """In every notation but `error`, the true gradient's problems ask for ∂L/∂a in place of e."""


class OwnProblem(PosingOptions):
    experiment: Experiment | None = None
    graph: Computation | None = None
    blanks: Annotated[
        list[Annotated[str, Field(max_length=200)]], Field(max_length=MAX_BLANKS)
    ] = []
    """Quantities of the experiment or the graph. They are lettered in this order."""
    decimals: Annotated[int, Field(ge=1, le=MAX_DECIMALS)] | None = None
    """Left out, as many as the blanks need."""
    given: GivenNumbers = "earlier"
    """`earlier` also shows the numbers just before the blanks; `start`, only the pass's own."""
    varied: bool = False
    """Whether each seed has other numbers."""
    title: Annotated[str, Field(max_length=200)] = ""
    text: Annotated[str, Field(max_length=2_000)] = ""

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if (self.experiment is None) == (self.graph is None) or not self.blanks:
            raise InputError("problem_form")
        return self

    @cached_property
    def original(self) -> Solved:
        source = self.graph or _by_itself(self.experiment)
        subject, blanks = self._subject(source, []), list[Quantity]()
        for index, text in enumerate(self.blanks):
            try:
                q = subject.parse(text)
            except InputError as error:
                raise InputError(error.code, ("blanks", index), **error.values) from None
            if q in blanks:
                raise InputError("blank_twice", ("blanks", index))
            blanks.append(q)
        if isinstance(subject, NetworkSubject):
            subject = subject.asking_for(blanks)
        return solved_on(subject, blanks, self.decimals, self.given)

    def settled(self) -> "OwnProblem":
        """With its decimals chosen, and nothing of its data but the batch."""
        self.solved_for(0)  # which checks that it can be varied
        source = "graph" if self.graph else "experiment"
        return self.changed(
            **{source: self.original.subject.source}, decimals=self.original.decimals
        )

    def _subject(self, source: Experiment | Computation, blanks: list[Quantity]) -> Subject:
        if isinstance(source, Computation):
            return GraphSubject(source)
        spend(300 + 6 * source.pass_cost(source.batches.size))
        return NetworkSubject(source, self.notation_of(source.stepped())).asking_for(blanks)

    def solved_for(self, seed: int) -> Solved:
        """Other numbers will do where each blank has about the size of the teacher's own."""
        original, random = self.original, seeded(seed, *b"varied")
        source, sizes = original.subject.source, np.abs(original.right[:, 0])
        least = np.minimum(sizes / 2, 100 * 10.0**-original.decimals)
        for _ in range(DRAWS * self.varied):
            if isinstance(source, Computation):
                varied: Experiment | Computation = varied_computation(source, random)
            else:
                varied = varied_experiment(source, random)
            try:
                subject = self._subject(varied, original.blanks)
                new = np.abs([subject.value(q) for q in original.blanks])
                if (least <= new).all() and (new <= np.maximum(100, 10 * sizes)).all():
                    problem = solved_on(subject, original.blanks, original.decimals, self.given)
                    # Nor may rounding decide which side of a kink a number is on.
                    if (
                        problem.tolerances <= np.maximum(new / 2, 5 * np.array(original.tolerances))
                    ).all():
                        return problem
            except InputError:  # such as the logarithm of a number that has turned negative
                continue
        return original


class ProblemRequest(OwnProblem):
    kind: Annotated[str, one_of(NAMES)] | None = None
    """A built-in kind, in place of an experiment or a graph with its blanks."""
    seed: Seed = 0

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        sources = [x for x in (self.kind, self.experiment, self.graph) if x is not None]
        if len(sources) != 1 or bool(self.blanks) == bool(self.kind):
            raise InputError("problem_form")
        return self

    def solved(self) -> Solved:
        if not self.kind:
            return self.solved_for(self.seed)
        spend(DRAW_COST)
        return posed(solved(self.kind, self.seed), self)


def _by_itself(experiment: Experiment | None) -> Experiment:
    """With its next batch for its data, so that no table goes along to the students."""
    assert experiment
    batch, state = experiment.batch, experiment.state
    targets = batch.targets if experiment.data.loaded.has_targets else None
    return experiment.changed(
        network=Layers.of(experiment.network.built),
        data={"inputs": batch.inputs, "targets": targets},
        batch_size=None,
        shuffle=False,
        state=state.changed(step=0, epoch=0, row=0) if state and state.moments else None,
    )

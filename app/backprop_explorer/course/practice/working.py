"""The way from what is given to the blanks: what it needs, how rounding grows along it, and where
it leads from somebody's own answers."""

from collections.abc import Callable, Collection
from functools import cache
from math import ceil, inf, isfinite

from backprop_explorer.course.practice.rounded import Rounded
from backprop_explorer.course.practice.subject import Subject
from backprop_explorer.effort import spend
from backprop_explorer.engine.arrays import ignore_overflow
from backprop_explorer.experiments.limits import MAX_GIVEN, MAX_WORKING_DEPTH, MAX_WORKING_TERMS
from backprop_explorer.messages.errors import InputError
from backprop_explorer.notation.quantities import Quantity

TERM_COST = 15  # microseconds


class _Budget:
    """A problem is worked by hand, which bounds how many terms it has, and how long a chain."""

    def __init__(self) -> None:
        self.terms = self.depth = 0

    def __enter__(self) -> None:
        spend(TERM_COST)
        self.terms, self.depth = self.terms + 1, self.depth + 1
        if self.terms > MAX_WORKING_TERMS or self.depth > MAX_WORKING_DEPTH:
            raise InputError("problem_too_large", limit=MAX_GIVEN)

    def __exit__(self, *_: object) -> None:
        self.depth -= 1


class Working:
    """One person's paper. They look up what `is_given` and what the pass starts from, work out the
    rest, and go on from any `answers` of their own."""

    def __init__(
        self,
        subject: Subject,
        decimals: int,
        is_given: Callable[[Quantity], bool],
    ) -> None:
        self.subject, self.unit, self.is_given = subject, 10.0**-decimals, is_given
        self.budget = _Budget()
        self.answers: dict[Quantity, Rounded] = {}
        self.looked_up: dict[Quantity, Rounded] = {}
        self.worked_out: dict[Quantity, Rounded] = {}

    @ignore_overflow
    def result(self, q: Quantity) -> Rounded:
        """What they should get, whatever they answered for it."""
        self._number(q)
        return self.worked_out.get(q) or self.looked_up[q]

    def _number(self, q: Quantity) -> Rounded:
        with self.budget:
            if q not in self.looked_up and q not in self.worked_out:
                subject = self.subject
                worked = None if self.is_given(q) else subject.worked(q, self._number, self.unit)
                if worked:
                    self.worked_out[q] = worked
                else:
                    shown = Rounded(subject.value(q), 0, self.unit)
                    self.looked_up[q] = shown if subject.is_setting(q) else shown.written()
            return self.answers.get(q) or self.worked_out.get(q) or self.looked_up[q]


def tolerance_of(result: Rounded) -> float:
    """In whole units of the last decimal, with room to cut the answer off and not round it."""
    units = result.slack / result.unit
    return ceil(units + 0.5 - 1e-6) * result.unit if isfinite(units) else inf


def comes_before(subject: Subject, blanks: Collection[Quantity]) -> Callable[[Quantity], bool]:
    """Which numbers can be given, since no blank leads to them."""
    first, budget = min(map(subject.turn, blanks)), _Budget()

    @cache
    def follows(q: Quantity) -> bool:
        if q in blanks or subject.turn(q) < first:
            return q in blanks
        terms: list[Quantity] = []

        def noted(term: Quantity) -> Rounded:
            with budget:
                terms.append(term)
                return Rounded(subject.value(term), 0, 1)

        subject.worked(q, noted, 1)
        with budget:
            return any(map(follows, terms))

    # A blank may be a plain copy of the number before it, which would then give it away.
    answers = {round(abs(subject.value(q)), 12) for q in blanks} - {0}
    return lambda q: (
        not (subject.is_working(q) or follows(q) or round(abs(subject.value(q)), 12) in answers)
    )

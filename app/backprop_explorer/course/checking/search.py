"""Finds the shortest story of how a learner came by their arrays. It goes backward as they did,
tries each way of writing each line, and keeps the stories that give what they got."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from math import inf, isclose

import numpy as np

from backprop_explorer.course.checking import ways
from backprop_explorer.course.checking.case import Case, Convention, agree
from backprop_explorer.course.checking.names import GOING_BACK, Place
from backprop_explorer.course.checking.precision import Precision, distinct_sizes
from backprop_explorer.course.checking.ways import Way
from backprop_explorer.engine.arrays import Array

# What each thing in a story costs. A line in a loop is wrong in every layer, so a repeat is cheap.
CONVENTION, NAMED, REPEATED, UNNAMED, UNNAMED_AGAIN, LOST = 0.2, 1.0, 0.01, 2.2, 0.5, 2.6
FITTED = 0.05  # more, for a mistake that needs a number fitted to it
MARGIN, MOST_STORIES = 1.3, 30
LIMITS = (1.19, 1.6, 2.7, inf)  # one mistake; under a convention; two; anything


@dataclass(frozen=True)
class Slip:
    """With no `mistake`, none that is known gives it."""

    place: Place
    mistake: str | None
    factor: float | None = None
    other: str = ""


@dataclass(frozen=True)
class Story:
    """What it carries back is `carried` + θ · `unknown`, until an array shows the θ of its `open`
    slip. After a slip that cannot be followed, it carries nothing."""

    convention: Convention
    cost: float
    carried: Array | None
    slips: tuple[Slip, ...] = ()
    unknown: Array | None = None
    open: Slip | None = None

    def slipped(self, slip: Slip, cost: float | None = None) -> "Story":
        earlier = any(_is_same(slip, other) for other in self.slips)
        if cost is None and slip.mistake:
            cost = REPEATED if earlier else NAMED + FITTED * (slip.factor is not None)
        elif cost is None:
            cost = UNNAMED_AGAIN if earlier else UNNAMED
        return replace(self, slips=(*self.slips, slip), cost=self.cost + cost)

    @property
    def least_cost(self) -> float:
        is_new = self.open and not any(slip.factor is not None for slip in self.slips)
        return self.cost + NAMED * bool(is_new)


def _is_same(one: Slip, other: Slip) -> bool:
    if not one.mistake or one.mistake != other.mistake:
        return not one.mistake and not other.mistake and one.place.what == other.place.what
    return one.mistake != "scaled" or isclose(one.factor or 0, other.factor or 0, rel_tol=1e-3)


def named_factor(factor: float, m: int) -> str:
    for known, name in ((-1, "error_sign"), (m, "no_mean"), (1 / m, "mean_twice")):
        if known != 1 and isclose(factor, known, rel_tol=1e-3):
            return name
    return "scaled"


def is_round(factor: float, m: int = 1) -> bool:
    """Such a factor is no chance, even where a single number shows it."""
    return any(isclose(factor, known, rel_tol=1e-3) for known in (-1, 2, 0.5, 10, 0.1, m, 1 / m))


class Search:
    """For stories that cost no more than the `limit`, which makes it quick."""

    def __init__(
        self,
        case: Case,
        precision: Precision,
        limit: float,
        conventions: list[Convention],
        pay: Callable[[Place], None],
    ) -> None:
        self.case, self.precision, self.limit = case, precision, limit
        self.conventions, self._pay = conventions, pay
        self.right = cache(case.right)
        self.tolerance = cache(partial(case.tolerance, precision=precision))
        self._ways = cache(lambda place, convention: list(ways.to(case, place, convention)))

    def is_right(self, place: Place, convention: Convention) -> bool:
        return self._gives(place, convention, self.right(convention)[place])

    def _gives(self, place: Place, convention: Convention, predicted: Array) -> bool:
        tolerance = self.tolerance(place, convention)
        return agree(self.case.observed[place], predicted, tolerance)

    def faultless(self) -> Story | None:
        for convention in sorted(self.conventions, key=lambda one: len(one.names)):
            if all(self.is_right(place, convention) for place in self.case.observed):
                return Story(convention, CONVENTION * len(convention.names), None)
        return None

    def best(self) -> Story | None:
        case, L = self.case, self.case.network.depth
        dA = case.loss.da(case.run.Z[L], case.run.A[L], case.Y)
        stories = [Story(one, CONVENTION * len(one.names), dA) for one in self.conventions]
        for l in range(L, min(place.layer for place in case.observed) - 1, -1):
            if (at := Place("da", l)) in case.observed:
                stories = self._fittest(self._on(stories, at), [at])
            elif l < L:
                stories = list(self._on(stories, at))
            if l:
                places = [Place(what, l) for what in GOING_BACK[1:]]
                stories = self._fittest(self._on(stories, places[0]), places)
        closed = (story for story in stories if not story.open)
        return min(closed, key=lambda story: story.cost, default=None)

    def _affordable(self, story: Story, place: Place) -> list[Way]:
        choices = self._ways(place, story.convention)
        if story.least_cost + NAMED <= self.limit:
            return choices
        made = {None, *(slip.mistake for slip in story.slips)}
        made |= {"scaled" for slip in story.slips if slip.factor is not None}
        return [way for way in choices if way.mistake in made]

    def _on(self, stories: list[Story], place: Place) -> Iterator[Story]:
        """Each way to go on from each of them, to that place."""
        for story in stories:
            if story.carried is None:
                yield story
                continue
            for way in self._affordable(story, place):
                self._pay(place)
                carried, slip = way.of(story.carried), Slip(place, way.mistake, other=way.other)
                if way.unknown and not story.open:
                    yield replace(
                        story, carried=carried, unknown=way.unknown(story.carried), open=slip
                    )
                elif not way.unknown:
                    unknown = None if story.unknown is None else way.of(story.unknown)
                    onward = replace(story, carried=carried, unknown=unknown)
                    yield onward.slipped(slip) if way.mistake else onward
            if place.what == "dz" and place not in self.case.observed and not story.open:
                yield replace(story, carried=None).slipped(Slip(place, None), LOST)

    def _fittest(self, stories: Iterable[Story], places: list[Place]) -> list[Story]:
        kept: list[Story] = []
        best = np.inf
        for story in sorted(stories, key=lambda story: story.least_cost):
            if story.least_cost > min(best + MARGIN, self.limit):
                break
            tested: Story | None = story
            for place in places:
                if tested and place in self.case.observed:
                    tested = self._tested(tested, place)
                    tested = tested if tested and tested.cost <= self.limit else None
            if tested:
                kept.append(tested)
                best = best if tested.open else min(best, tested.cost)
        kept.sort(key=lambda story: story.least_cost)
        return [story for story in kept if story.least_cost <= best + MARGIN][:MOST_STORIES]

    def _tested(self, story: Story, place: Place) -> Story | None:
        """With whatever it takes to give their array. None where its open slip gives no such."""
        convention, theirs = story.convention, self.case.observed[place]
        is_passed_on = place.what in ("da", "dz")
        if story.carried is None:
            # What follows from a mistake is hardly right, under any convention.
            if theirs.any() and any(self.is_right(place, one) for one in self.conventions):
                story = replace(story, cost=story.cost + UNNAMED)
            return self._adopted(story, place) if is_passed_on else story
        if is_passed_on:
            choices = [Way(None, lambda x: convention.unit * x)]
        else:
            choices = self._affordable(story, place)

        if story.open and story.unknown is not None:
            base = choices[0].of(story.carried)
            direction = choices[0].of(story.carried + story.unknown) - base
            if not (slip := self._fitted(story.open, place, story, base, direction)):
                return None
            carried = story.carried + (slip.factor or 0) * story.unknown
            return replace(story, carried=carried, unknown=None, open=None).slipped(slip)

        for way in choices:
            self._pay(place)
            base, slip = way.of(story.carried), Slip(place, way.mistake, other=way.other)
            if way.unknown:
                if fitted := self._fitted(slip, place, story, base, way.unknown(story.carried)):
                    return story.slipped(fitted)
            elif self._gives(place, convention, base):
                return story.slipped(slip) if way.mistake else story
        story = story.slipped(Slip(place, None))
        return self._adopted(story, place) if is_passed_on else story

    def _adopted(self, story: Story, place: Place) -> Story:
        """It goes on from their own array."""
        theirs = self.case.observed[place]
        fits = (
            theirs.shape == self.right(story.convention)[place].shape and np.isfinite(theirs).all()
        )
        return replace(story, carried=theirs / story.convention.unit if fits else None)

    def _fitted(
        self, slip: Slip, place: Place, story: Story, base: Array, direction: Array
    ) -> Slip | None:
        """One fitted number can give any one number, so it must give more than that."""
        case, theirs = self.case, self.case.observed[place]
        if theirs.shape != base.shape or not direction.any():
            return None
        factor = float(np.vdot(theirs - base, direction) / np.vdot(direction, direction))
        if not self._gives(place, story.convention, base + factor * direction):
            return None
        tolerance = self.tolerance(place, story.convention)
        is_scale = slip.mistake == "scaled"
        if np.abs((factor - is_scale) * direction).max() < 5 * tolerance or abs(factor) < 1e-12:
            return None
        is_shown = distinct_sizes(factor * direction, tolerance) > 1
        if not is_scale:
            is_possible = factor > 0 or slip.mistake != "updated_weights"
            return replace(slip, factor=factor) if is_shown and is_possible else None
        # Where dZ is a single number, every mistake in it is some factor.
        is_shown &= distinct_sizes(case.run.dZ[max(1, slip.place.layer)], 0) > 1
        is_repeated = any(_is_same(replace(slip, factor=factor), other) for other in story.slips)
        if not (is_shown or is_repeated or is_round(factor, case.m)):
            return None
        return replace(slip, mistake=named_factor(factor, case.m), factor=factor)

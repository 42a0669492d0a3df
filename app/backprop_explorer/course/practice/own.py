"""Any pass, with any of its numbers left blank."""

from collections.abc import Sequence
from math import isfinite
from typing import Literal

import numpy as np

from backprop_explorer.course.practice.solved import Solved
from backprop_explorer.course.practice.subject import Subject
from backprop_explorer.course.practice.working import Working, comes_before, tolerance_of
from backprop_explorer.engine.arrays import ignore_overflow
from backprop_explorer.experiments.limits import MAX_DECIMALS, MAX_GIVEN
from backprop_explorer.messages.errors import InputError
from backprop_explorer.notation.quantities import Quantity

GivenNumbers = Literal["earlier", "start"]

USUAL_DECIMALS = 3
TELLING = 0.05  # of a blank's size: a tolerance beyond it lets a guess through


def solved_on(
    subject: Subject, blanks: Sequence[Quantity], decimals: int | None, given: GivenNumbers
) -> Solved:
    """Left to choose, it takes the fewest decimals at which every blank tells right from wrong."""
    for places in [decimals] if decimals else range(USUAL_DECIMALS, MAX_DECIMALS + 1):
        problem = _at(subject, list(blanks), places, given)
        if not vague_blanks(problem):
            break
    for index, tolerance in enumerate(problem.tolerances):
        if not isfinite(tolerance + problem.right[index, 0]):
            raise InputError("blank_needs_decimals", ("blanks", index), count=problem.decimals)
    return problem


def vague_blanks(problem: Solved) -> list[int]:
    """A blank that is exact in these decimals, such as 0, needs no more of them."""
    unit = 10.0**-problem.decimals
    return [
        index
        for index, (right, tolerance) in enumerate(
            zip(problem.right[:, 0], problem.tolerances, strict=True)
        )
        if not tolerance <= TELLING * abs(right) and not (right == 0 and tolerance < 5 * unit)
    ]


@ignore_overflow
def _at(subject: Subject, blanks: list[Quantity], decimals: int, given: GivenNumbers) -> Solved:
    from_start = Working(subject, decimals, lambda _: False)
    working = from_start
    if given == "earlier":
        working = Working(subject, decimals, comes_before(subject, blanks))
    # Where all that the pass starts from is shown, a student may as well work from there.
    ways = [working, from_start] if subject.is_small else [working]
    tolerances = [max(tolerance_of(way.result(q)) for way in ways) for q in blanks]
    for index, q in enumerate(blanks):
        if q not in working.worked_out:
            raise InputError("blank_is_given", ("blanks", index))
        # At a kink, 0.4 − 0.5 + 0.1 is on one side on paper, and on the other in floating point.
        if abs(working.result(q).value - subject.value(q)) > tolerances[index] + 1e-9 * abs(
            subject.value(q)
        ):
            raise InputError("blank_at_kink", ("blanks", index))
    shown = {q for way in ways for q in way.looked_up}
    shown.update(subject.always_shown if subject.is_small else ())
    if len(shown) > MAX_GIVEN:
        raise InputError("problem_too_large", limit=MAX_GIVEN)
    return Solved(
        subject,
        sorted(shown, key=subject.turn),
        blanks,
        np.array([[subject.value(q)] for q in blanks]),
        decimals,
        tolerances,
        [q for q in working.worked_out if q not in blanks],
    )

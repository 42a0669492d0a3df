"""A problem with its answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import floor, log10

import numpy as np

from backprop_explorer.course.practice.subject import Subject
from backprop_explorer.engine.arrays import Array, ignore_overflow
from backprop_explorer.notation.numbers import format_number
from backprop_explorer.notation.quantities import Quantity

Mistaken = dict[str, list[Array]]


@dataclass(frozen=True)
class Solved:
    """Each row of `right`, and of a mistake's arrays, is one blank's number, or its shape."""

    subject: Subject
    given: list[Quantity]
    blanks: list[Quantity]
    right: Array
    decimals: int
    tolerances: Sequence[float]
    between: Sequence[Quantity] = ()  # what is neither given nor asked for, but needed on the way
    known_mistakes: Mistaken | None = None

    @cached_property
    @ignore_overflow
    def mistaken(self) -> Mistaken:
        if self.known_mistakes is not None:
            return self.known_mistakes
        found: Mistaken = {}
        first = min((*self.blanks, *self.between), key=self.subject.turn)
        for name, value in self.subject.mistakes(first):
            found.setdefault(name, []).append(np.array([[value(q)] for q in self.blanks]))
        return found

    @property
    def is_of_shapes(self) -> bool:
        return len(self.right[0]) == 2

    def answer_text(self, blank: int) -> str:
        return "×".join(self.text_of(round(value, self.decimals)) for value in self.right[blank])

    def text_of(self, value: float) -> str:
        """With all the problem's decimals, which a large or a tiny number would else lose."""
        value = round(value, 13)  # what is left of 0.4 − 0.5 + 0.1
        figures = self.decimals + 1 + floor(log10(abs(value))) if value else 0
        return format_number(value, self.decimals, max(2, figures))

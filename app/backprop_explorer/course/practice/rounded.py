"""Arithmetic on paper: a number, and how far rounding on the way can have moved it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from math import inf, isfinite
from typing import Any

import numpy as np


@dataclass(frozen=True, slots=True)
class Rounded:
    """Whoever rounds every product, quotient and function to a multiple of `unit` gets within
    `slack` of `value`. So does whoever rounds less often."""

    value: float
    slack: float
    unit: float

    @property
    def is_exact(self) -> bool:
        places = self.value / self.unit
        return self.slack == 0 and isfinite(places) and abs(places - round(places)) < 1e-6

    def written(self, roundings: float = 1) -> "Rounded":
        if self.is_exact:
            return self
        return Rounded(self.value, self.slack + roundings * self.unit / 2, self.unit)

    def __neg__(self) -> "Rounded":
        return Rounded(-self.value, self.slack, self.unit)

    def __abs__(self) -> "Rounded":
        return Rounded(abs(self.value), self.slack, self.unit)

    def __add__(self, other: "Rounded") -> "Rounded":
        return Rounded(self.value + other.value, self.slack + other.slack, self.unit)

    def __sub__(self, other: "Rounded") -> "Rounded":
        return self + -other

    def __mul__(self, other: "Rounded") -> "Rounded":
        slack = abs(self.value) * other.slack + (abs(other.value) + other.slack) * self.slack
        return Rounded(self.value * other.value, slack, self.unit).written()

    def __truediv__(self, other: "Rounded") -> "Rounded":
        return through(np.divide, self, other)

    def scaled(self, factor: float) -> "Rounded":
        return self if factor == 1 else self * Rounded(factor, 0, self.unit)


def total(parts: Iterable[Rounded]) -> Rounded:
    first, *others = parts
    return sum(others, first)


def through(function: Callable[..., Any], *terms: Rounded, roundings: float = 1) -> Rounded:
    """Each term is moved both ways by its slack, to see how far that moves the result."""
    values = np.array([round(x.value, 12) if x.is_exact else x.value for x in terms])  # as on paper
    result, slack = float(function(*values)), 0.0
    for i, term in enumerate(terms):
        moves = [0.0]
        for way in (-1, 1) if term.slack else ():
            values[i] = term.value + way * term.slack
            move = abs(float(function(*values)) - result)
            moves.append(move if isfinite(move) else inf)
        values[i], slack = term.value if term.slack else values[i], slack + max(moves)
    return Rounded(result, slack, terms[0].unit).written(roundings)

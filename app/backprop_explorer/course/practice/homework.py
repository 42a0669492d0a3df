"""Different worksheets from one seed."""

from string import ascii_lowercase
from typing import Annotated

from pydantic import Field

from backprop_explorer.course.practice.problems import NAMES, solved
from backprop_explorer.engine.randomness import seeded
from backprop_explorer.experiments.validation import Model, Seed, one_of
from backprop_explorer.messages.errors import InputError, excerpt
from backprop_explorer.stepping.options import NotationOptions


def sheet_letters(options: NotationOptions) -> str:
    """They follow a sheet's number, so that it is marked as it was posed: D for derivatives in
    place of errors, and R for samples as rows."""
    return "D" * (options.notation != "error") + "R" * (options.samples_as == "rows")


class Homework(Model):
    seed: Seed
    kinds: Annotated[list[Annotated[str, one_of(NAMES)]], Field(min_length=1, max_length=8)] = [
        "forward",
        "ratio",
        "output",
        "hidden",
    ]

    def problems(self, sheet: int) -> list[tuple[str, int]]:
        """The kind and seed of each problem on a sheet, which counts from 1."""
        seeds = seeded(self.seed, sheet).randint(10**9, size=len(self.kinds)).tolist()
        return list(zip(self.kinds, seeds, strict=True))

    def headings(self) -> list[str]:
        counts = (len(solved(*problem).blanks) for problem in self.problems(1))
        return [
            f"{n}{letter}"
            for n, count in enumerate(counts, 1)
            for letter in ascii_lowercase[:count]
        ]

    @property
    def code(self) -> str:
        """How a table of answers says which homework it is for."""
        return " ".join(map(str, (self.seed, *self.kinds)))

    @classmethod
    def of_code(cls, code: str) -> "Homework":
        seed, *kinds = code.lower().split()
        try:
            return cls.read({"seed": int(seed), "kinds": kinds})
        except ValueError:
            raise InputError("homework_settings", text=excerpt(code)) from None

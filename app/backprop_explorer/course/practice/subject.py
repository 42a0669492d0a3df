"""What a problem is about: one pass, through a network or through a graph."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from backprop_explorer.course.practice.rounded import Rounded
from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.graphs.computation import Computation
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.notation.quantities import Quantity

FEW_NUMBERS = 40  # that a pass starts from: so few are all shown

Numbers = Callable[[Quantity], Rounded]  # as they stand on somebody's paper
Way = tuple[str, Callable[[Quantity], float]]  # a mistake, and the numbers that come of it


@dataclass(frozen=True)
class Printed:
    """A symbol for paper, where there is no LaTeX."""

    letter: str
    above: str = ""
    below: str = ""
    after: str = ""


class Place(NamedTuple):
    """Where the worked solution finds a number."""

    step: str
    inside: int = 0
    sample: int = 0


class InArray(NamedTuple):
    symbol: str
    printed: Printed
    shape: tuple[int, int]
    row: int
    column: int


@dataclass(frozen=True)
class Operation:
    """A node of a graph. One that is given has no `code`."""

    node: int
    label: str
    code: str
    shape: list[int]
    inputs: list[int]


class Subject(ABC):
    source: Experiment | Computation

    @abstractmethod
    def parse(self, text: str) -> Quantity: ...

    @abstractmethod
    def value(self, q: Quantity) -> float:
        """The engine's own."""

    @abstractmethod
    def worked(self, q: Quantity, numbers: Numbers, unit: float) -> Rounded | None:
        """From earlier numbers, as it is done by hand. None for what the pass starts from."""

    @abstractmethod
    def turn(self, q: Quantity) -> tuple[int, ...]:
        """It sorts each number after those that it comes from."""

    @abstractmethod
    def mistakes(self, first: Quantity) -> Iterator[Way]:
        """The usual ones, for somebody whose work starts at `first`."""

    @abstractmethod
    def symbol(self, q: Quantity) -> str: ...

    @abstractmethod
    def printed(self, q: Quantity) -> Printed: ...

    @abstractmethod
    def in_array(self, q: Quantity) -> InArray | None: ...

    @abstractmethod
    def name(self, q: Quantity, say: Translator) -> str: ...

    @abstractmethod
    def place(self, q: Quantity) -> Place: ...

    @abstractmethod
    def hint(self, q: Quantity, say: Translator) -> str: ...

    @abstractmethod
    def formula(self, q: Quantity) -> str | None:
        """In symbols."""

    @abstractmethod
    def facts(self, blanks: Sequence[Quantity], say: Translator) -> list[str]:
        """What must be said beside the numbers, for these blanks to have one answer."""

    @property
    @abstractmethod
    def is_small(self) -> bool: ...

    @cached_property
    def always_shown(self) -> list[Quantity]:
        return []

    def operations(self, numbers: Sequence[Quantity]) -> list[Operation]:
        return []

    def is_working(self, q: Quantity) -> bool:
        """Whether it is only a step on the way to another number, and so is never given."""
        return False

    def is_setting(self, q: Quantity) -> bool:
        """A setting is given with all its digits."""
        return False

    def translator(self, say: Translator) -> Translator:
        return say

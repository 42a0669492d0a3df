"""What a kind of step must be able to say about itself."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, Literal

from backprop_explorer.engine.arrays import Array
from backprop_explorer.messages.catalogues import CATALOGUES, Translator
from backprop_explorer.notation.derivations import worked
from backprop_explorer.notation.equations import Equation, LayerNotation
from backprop_explorer.notation.names import capitalised, layer_name, unit_name
from backprop_explorer.notation.numbers import format_number
from backprop_explorer.notation.pens import Pen
from backprop_explorer.notation.quantities import Q, Quantity
from backprop_explorer.stepping.curves import ActivationCurve

Phase = Literal["forward", "loss", "backward", "update"]
Worked = tuple[Iterator[Quantity], int]  # the numbers that a step works out, and how many
Sentence = tuple[str, dict[str, object]]  # which one fits, and the facts that it quotes

MOST_LISTED = 4


@dataclass(frozen=True)
class Viewing:
    """How a pass is looked at. `firsts` has each layer's unit at which a step's lines start."""

    pen: Pen
    update_pen: Pen  # with enough decimals for an update to show
    sample: int
    firsts: list[int]
    say: Translator


@dataclass(frozen=True)
class Conservation:
    """Whether the layer before holds as much error as this one did."""

    conserved: bool
    total_before: float
    total_after: float
    message: str


class StepKind:
    """A step at layer l: on its unit k, or on all of it."""

    name: ClassVar[str]
    phase: ClassVar[Phase]
    made: ClassVar[tuple[str, ...]] = ()  # the fields of its subject layer that it works out
    carries: ClassVar[str | None] = None  # the field that it shows on the layer's edges

    def __init__(self, viewing: Viewing, l: int, k: int | None = None) -> None:
        self.viewing, self.l, self.k, self.s, self.say = viewing, l, k, viewing.sample, viewing.say
        self.pen = viewing.update_pen if self.phase == "update" else viewing.pen
        self.trace, self.symbols = self.pen.trace, LayerNotation(self.pen.notation, l)

    @classmethod
    def subject(cls, l: int) -> int:
        """The layer whose numbers it works out."""
        return l

    @classmethod
    def makes(cls, l: int) -> list[str]:
        return [f"{what}:{cls.subject(l)}" for what in cls.made]

    def uses(self) -> list[int]:
        """The other layers that take part."""
        return [self.l - 1] if self.carries else []

    def results(self) -> Worked:
        units = self.units()
        return (Q(self.made[0], self.l, k, self.s) for k in units), len(units)

    def line(self, q: Quantity) -> str:
        return worked(self.pen, q)

    def rule(self) -> list[str]:
        raise NotImplementedError

    def matrices(self) -> list[Equation]:
        raise NotImplementedError

    def sentence(self) -> Sentence:
        raise NotImplementedError

    def title(self, variant: str = "") -> str:
        l, depth = self.subject(self.l), self.trace.network.depth
        who = (
            layer_name(self.say, l, depth)
            if self.k is None
            else unit_name(self.say, l, self.k, depth)
        )
        return capitalised(self.say(f"step.{self.name}.title{variant}", who=who, g=self.activation))

    def notation(self) -> list[str]:
        """The sentences that say what its rule's letters stand for."""
        return [self.name]

    def check(self) -> Conservation | None:
        return None

    def curve(self) -> ActivationCurve | None:
        return None

    @property
    def activation(self) -> str:
        return self.say(f"activation.{self.trace.network.g[max(self.l, 1)].name}")

    @property
    def of_activation(self) -> list[str]:
        """The sentence on its activation's own letters, if it has any."""
        name = f"of.{self.trace.network.g[self.l].name}"
        return [name] * (f"notation.{name}" in CATALOGUES[self.say.lang])

    @property
    def of_batch(self) -> list[str]:
        return ["batch"] * (self.trace.samples > 1)

    def units(self) -> list[int]:
        return self.in_order(self.l) if self.k is None else [self.k]

    def in_order(self, l: int) -> list[int]:
        first = self.viewing.firsts[l]
        return [*range(first, self.trace.network.sizes[l]), *range(first)]

    def parameters(self, of_weights: tuple[str, ...], of_bias: str) -> Worked:
        l, units, sources = self.l, self.units(), self.in_order(self.l - 1)
        has_bias = self.trace.settings.train_biases

        def results() -> Iterator[Quantity]:
            for k in units:
                yield from (Q(what, l, k, j) for j in sources for what in of_weights)
                yield from [Q(of_bias, l, k)] * has_bias

        return results(), len(units) * (len(sources) * len(of_weights) + has_bias)

    def number(self, value: float) -> str:
        return format_number(float(value), self.viewing.pen.digits)

    def numbers(self, values: Array) -> str:
        return ", ".join(map(self.number, values))

"""The steps of a pass, in order. Every rule has the same steps, so switching keeps the place."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from math import floor, log10
from typing import Literal, cast

import numpy as np

from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.notation.equations import Equation
from backprop_explorer.notation.pens import Pen
from backprop_explorer.notation.quantities import Asked, Quantity
from backprop_explorer.notation.symbols import Notation
from backprop_explorer.stepping.curves import ActivationCurve
from backprop_explorer.stepping.steps.activate import ActivateStep
from backprop_explorer.stepping.steps.delta import DeltaStep
from backprop_explorer.stepping.steps.error import ErrorStep, OutputGradientStep
from backprop_explorer.stepping.steps.gather import GatherGradientStep, GatherStep
from backprop_explorer.stepping.steps.gradient import GradientStep
from backprop_explorer.stepping.steps.inputs import InputsStep
from backprop_explorer.stepping.steps.kind import Conservation, Phase, StepKind, Viewing
from backprop_explorer.stepping.steps.loss import LossStep
from backprop_explorer.stepping.steps.result import ResultStep
from backprop_explorer.stepping.steps.split import SendBackStep, SplitStep
from backprop_explorer.stepping.steps.sum import SumStep
from backprop_explorer.stepping.steps.update import UpdateStep

StepName = Literal[
    "inputs",
    "sum",
    "activate",
    "loss",
    "error",
    "delta",
    "split",
    "gather",
    "gradient",
    "update",
    "result",
]
StepAt = tuple[type[StepKind], int, int | None]  # its kind, its layer, and its unit or None

OF_ERRORS = ErrorStep, SplitStep, GatherStep
OF_DERIVATIVES = OutputGradientStep, SendBackStep, GatherGradientStep
UNFAMILIAR = ("exp", "ln", "partial", "widetilde")  # what a rule explains wherever it has it

MOST_LINES = 6
WIDEST_BY_UNIT = 10
MOST_UNITS_BY_UNIT = 100


@dataclass(frozen=True)
class Step:
    """`formula` and `numbers` are lines of LaTeX. `more` counts the lines that are left out.

    It `makes` fields of layers, such as "z:1". Its `subject` is the layer that it works on, with
    the help of the layers that it `uses`, and it `carries` a field along its layer's edges. A
    prediction `asks` for one of its numbers."""

    id: str
    phase: Phase
    kind: StepName
    layer: int
    unit: int | None
    makes: list[str]
    subject: int
    uses: list[int]
    carries: str | None
    asks: Asked | None = None
    title: str = ""
    sentence: str = ""
    formula: list[str] = field(default_factory=list)
    notation: str = ""
    numbers: list[str] = field(default_factory=list)
    more: int = 0
    matrices: list[Equation] = field(default_factory=list)
    check: Conservation | None = None
    curve: ActivationCurve | None = None


def order_of(notation: Notation, *, by_unit: bool) -> Iterator[StepAt]:
    """Large layers go whole, since nobody steps through 200 units one at a time."""
    network = notation.trace.network
    start, split, gather = OF_ERRORS if notation.has_errors else OF_DERIVATIVES
    narrow = [n for n in network.sizes[1:] if n <= WIDEST_BY_UNIT]
    by_unit, L = by_unit and sum(narrow) <= MOST_UNITS_BY_UNIT, network.depth

    def units(l: int) -> list[int | None]:
        n = network.sizes[l]
        return list(range(n)) if by_unit and n <= WIDEST_BY_UNIT else [None]

    yield InputsStep, 0, None
    for l in network.layers:
        for k in units(l):
            yield SumStep, l, k
            if network.g[l].elementwise:
                yield ActivateStep, l, k
        if not network.g[l].elementwise:
            yield ActivateStep, l, None
    if not notation.trace.has_targets:
        return
    yield from ((LossStep, L, None), (start, L, None))
    for l in reversed(network.layers):
        yield DeltaStep, l, None
        yield from ((split, l, k) for k in units(l))
        yield from ((gather, l, None), (GradientStep, l, None))
    yield from ((UpdateStep, l, None) for l in network.layers)
    yield ResultStep, L, None


def viewing_of(pen: Pen, sample: int, say: Translator, firsts: list[int] | None = None) -> Viewing:
    # Enough decimals for a typical change to show in the weight that it changes.
    changes = np.abs(pen.trace.change.parameters[:1000])
    typical = float(np.median(changes[changes > 0])) if changes.any() else 1
    digits = max(pen.digits, min(pen.digits + 3, 1 - floor(log10(typical))))
    firsts = firsts or [0] * len(pen.trace.network.sizes)
    return Viewing(pen, replace(pen, digits=digits), sample, firsts, pen.notation.translator(say))


def timeline(
    viewing: Viewing, *, by_unit: bool, most_lines: int = MOST_LINES, around: str | None = None
) -> list[Step]:
    """With `around`, only that step and its neighbours are written out."""
    order = list(order_of(viewing.pen.notation, by_unit=by_unit))
    ids = [_id(*at) for at in order]
    middle = ids.index(around) if around in ids else None
    return [
        _described(step, most_lines) if middle is None or abs(i - middle) <= 1 else _outlined(step)
        for i, step in enumerate(kind(viewing, l, k) for kind, l, k in order)
    ]


def step_that_makes(q: Quantity, notation: Notation) -> str:
    """Its id. What is given, such as a weight, is first used in its layer's sum."""
    l, *indices = q.at
    makers = (
        at for at in order_of(notation, by_unit=False) if f"{q.what}:{l}" in at[0].makes(at[1])
    )
    kind, layer, _ = next(makers, (SumStep, l, None))
    is_whole = kind is ActivateStep and not notation.trace.network.g[l].elementwise
    is_by_unit = indices and kind.phase == "forward" and not is_whole
    return _id(kind, layer, indices[0] if is_by_unit else None)


def _id(kind: type[StepKind], l: int, k: int | None) -> str:
    return f"{kind.name}:{l}" if k is None else f"{kind.name}:{l}:{k}"


def _described(step: StepKind, most_lines: int) -> Step:
    (results, count), (variant, facts), say = step.results(), step.sentence(), step.say
    is_whole = step.k is not None and count <= WIDEST_BY_UNIT
    worked = list(islice(results, count if is_whole else most_lines))
    lines = [step.line(q) for q in worked]
    rule = step.rule()
    letters = step.notation() + [name for name in UNFAMILIAR if f"\\{name}" in "".join(rule)]
    return replace(
        _outlined(step),
        asks=Asked(str(worked[0]), step.pen.notation.symbol(worked[0]))
        if worked and step.name != "inputs"
        else None,
        title=step.title(),
        sentence=say(f"step.{step.name}.{variant}", **facts),
        formula=rule,
        notation=" ".join(say(f"notation.{part}") for part in letters),
        numbers=lines,
        more=count - len(lines),
        matrices=step.matrices(),
        check=step.check(),
        curve=step.curve(),
    )


def _outlined(step: StepKind) -> Step:
    return Step(
        id=_id(type(step), step.l, step.k),
        phase=step.phase,
        kind=cast(StepName, step.name),
        layer=step.l,
        unit=step.k,
        makes=step.makes(step.l),
        subject=step.subject(step.l),
        uses=step.uses(),
        carries=step.carries,
    )

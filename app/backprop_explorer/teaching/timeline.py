"""The steps of a pass, in order. Every rule has the same steps, so switching keeps the place."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal, NamedTuple

from backprop_explorer.effort import spend
from backprop_explorer.engine.network import Network
from backprop_explorer.messages import Voice
from backprop_explorer.teaching.curves import ActivationCurve, activation_curve
from backprop_explorer.teaching.formulas.derivations import gathered, worked
from backprop_explorer.teaching.formulas.equations import Equation, matrix_equations, unit_rule
from backprop_explorer.teaching.formulas.pens import Pen
from backprop_explorer.teaching.formulas.quantities import Q, Quantity
from backprop_explorer.teaching.narration import Check, Narrator

Phase = Literal["forward", "loss", "backward", "update"]
StepKind = Literal[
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

PHASES: dict[str, Phase] = {
    **dict.fromkeys(("inputs", "sum", "activate"), "forward"),
    **dict.fromkeys(("loss", "error"), "loss"),
    **dict.fromkeys(("delta", "split", "gather", "gradient"), "backward"),
    **dict.fromkeys(("update", "result"), "update"),
}
MOST_LINES = 6
WIDEST_BY_UNIT = 10
MOST_UNITS_BY_UNIT = 100


class Place(NamedTuple):
    kind: StepKind
    layer: int
    unit: int | None = None  # None: the whole layer


@dataclass(frozen=True)
class Step:
    """`formula` and `numbers` are lines of LaTeX. `more` counts the lines that are left out."""

    id: str
    phase: Phase
    kind: StepKind
    layer: int
    unit: int | None
    title: str
    sentence: str
    formula: list[str]
    notation: str
    numbers: list[str]
    more: int
    matrices: list[Equation]
    check: Check | None
    curve: ActivationCurve | None


def places(network: Network, *, by_unit: bool) -> Iterator[Place]:
    """Large layers go whole, since nobody steps through 200 units one at a time."""
    narrow = [n for n in network.sizes[1:] if n <= WIDEST_BY_UNIT]
    by_unit = by_unit and sum(narrow) <= MOST_UNITS_BY_UNIT

    def units(l: int) -> list[int | None]:
        n = network.sizes[l]
        return list(range(n)) if by_unit and n <= WIDEST_BY_UNIT else [None]

    yield Place("inputs", 0)
    for l in network.layers:
        for k in units(l):
            yield Place("sum", l, k)
            if network.g[l].elementwise:
                yield Place("activate", l, k)
        if not network.g[l].elementwise:
            yield Place("activate", l)
    yield from (Place("loss", network.depth), Place("error", network.depth))
    for l in reversed(network.layers):
        yield Place("delta", l)
        yield from (Place("split", l, k) for k in units(l))
        yield from (Place("gather", l), Place("gradient", l))
    yield from (Place("update", l) for l in network.layers)
    yield Place("result", network.depth)


def timeline(
    pen: Pen,
    sample: int,
    say: Voice,
    firsts: list[int],
    *,
    by_unit: bool,
    most_lines: int = MOST_LINES,
) -> list[Step]:
    """`firsts` has the unit of each layer at which a step's lines start."""
    narrator = Narrator(pen.trace, sample, pen.digits, say)
    return [
        _step(pen, place, narrator, firsts, most_lines)
        for place in places(pen.trace.network, by_unit=by_unit)
    ]


def _step(pen: Pen, place: Place, narrator: Narrator, firsts: list[int], most_lines: int) -> Step:
    kind, l, k = place
    spend(150)
    if PHASES[kind] == "update":
        pen = replace(pen, digits=narrator.update_digits)
    results, count = _results(pen, place, narrator.sample, firsts)
    lines = [
        gathered(pen, *q.at) if kind == "gather" else worked(pen, q)
        for q in islice(results, count if k is not None and count <= WIDEST_BY_UNIT else most_lines)
    ]
    return Step(
        id=":".join(str(part) for part in place if part is not None),
        phase=PHASES[kind],
        kind=kind,
        layer=l,
        unit=k,
        title=narrator.title(kind, l, k),
        sentence=narrator.sentence(kind, l, k),
        formula=unit_rule(pen.trace, kind, l),
        notation=narrator.notation(kind, l),
        numbers=lines,
        more=count - len(lines),
        matrices=matrix_equations(pen.trace, kind, l),
        check=narrator.conservation(l) if kind == "gather" else None,
        curve=activation_curve(pen.trace, l, k, narrator.sample)
        if kind == "activate" and k is not None
        else None,
    )


def _results(pen: Pen, place: Place, s: int, firsts: list[int]) -> tuple[Iterator[Quantity], int]:
    """The numbers that a step works out, and how many they are."""
    (kind, l, unit), trace = place, pen.trace
    earlier, units = (
        [*range(firsts[i], trace.network.sizes[i]), *range(firsts[i])] for i in (l - 1, l)
    )
    units = units if unit is None else [unit]
    if kind in ("loss", "result"):
        each, mean = ("losses", "loss") if kind == "loss" else ("new_losses", "loss_after")
        losses = [Q(each, s)] * (trace.samples > 1) + [Q(mean)]
        return iter(losses), len(losses)
    if kind == "gather":
        return (Q("error", l - 1, j, s) for j in earlier), len(earlier)
    if kind == "split":
        return (Q("flows", l, k, j, s) for k in units for j in earlier), len(units) * len(earlier)
    if kind in ("gradient", "update"):
        weight, bias = ("dw", "db") if kind == "gradient" else ("new_weights", "new_biases")
        columns = [*earlier, *[None] * trace.method.train_biases]
        results = (
            Q(bias, l, k) if j is None else Q(weight, l, k, j) for k in units for j in columns
        )
        return results, len(units) * len(columns)
    what = {"inputs": "a", "sum": "z", "activate": "a", "error": "error", "delta": "dz"}[kind]
    return (Q(what, l, k, s) for k in units), len(units)

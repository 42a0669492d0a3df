"""How one number came about. Each of its terms can be asked about in turn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product
from math import isfinite
from typing import Annotated

from pydantic import Field

from backprop_explorer.effort import spend
from backprop_explorer.engine.arrays import ignore_overflow
from backprop_explorer.engine.rules import cancels
from backprop_explorer.engine.trace import Trace
from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.notation.derivations import derive, equation
from backprop_explorer.notation.names import quantity_name
from backprop_explorer.notation.numbers import latex_lines
from backprop_explorer.notation.pens import Pen
from backprop_explorer.notation.quantities import (
    OF_FORWARD_PASS,
    QUANTITY_KINDS,
    Q,
    Quantity,
    is_direction,
    parameter_of,
    parse,
    value_of,
)
from backprop_explorer.notation.symbols import Notation
from backprop_explorer.notation.verdicts import Checked
from backprop_explorer.stepping.chain import Chain, chain_of
from backprop_explorer.stepping.check import checked
from backprop_explorer.stepping.curves import (
    ActivationCurve,
    LossCurve,
    activation_curve,
    loss_curve,
)
from backprop_explorer.stepping.options import FormulaOptions, ProbeOptions
from backprop_explorer.stepping.report import TraceOptions
from backprop_explorer.stepping.timeline import WIDEST_BY_UNIT

MOST_EXPLAINED, EXPLANATION_COST = 1_500, 200
SIGNIFICANT = 6  # enough to check homework against


class ExplainOptions(FormulaOptions, ProbeOptions):
    quantity: Annotated[str, Field(max_length=100)]
    """Its place in a trace: `dw:1:0:1` is layers[1].dw[0][1]."""


@dataclass(frozen=True)
class Term:
    """`value` is null for a `da` that overflows."""

    quantity: str
    name: str
    symbol: str
    value: float | None


@dataclass(frozen=True, repr=False)
class Explanation(Term):
    """A number that is given has no `formula`. A parameter and its gradient have a `chain`, a
    `loss_curve` and a `check`; a unit's numbers have an `activation_curve`."""

    sentence: str
    formula: str | None
    numbers: str | None
    terms: list[Term]
    chain: Chain | None
    loss_curve: LossCurve | None
    check: Checked | None
    activation_curve: ActivationCurve | None

    def __repr__(self) -> str:
        return f"<{self.name}: {self.value}. {self.sentence}>"

    def _repr_latex_(self) -> str:
        return latex_lines(self.formula or self.symbol, self.numbers)


@ignore_overflow
def explain(experiment: Experiment, options: ExplainOptions, say: Translator) -> Explanation:
    trace, sample = experiment.stepped(), options.sample_in(experiment)
    q = parse(
        options.quantity, trace.network.sizes, trace.samples, len(trace.optimizer_state.moments)
    )
    if q.what not in OF_FORWARD_PASS:
        experiment.require_targets()
    if is_borrowed := q.what in ("da", "da_parts") and not trace.settings.rule.carries_dz:
        trace = experiment.traced(rule="gradient")
    notation = options.notation_of(trace)
    say = notation.translator(say)
    parameter = parameter_of(q, trace.network.sizes) if trace.has_targets else None
    is_of_unit = (
        QUANTITY_KINDS[q.what].axes == "lks" and q.what in ("z", "a", "slope", "dz") and q.at[0] > 0
    )
    derived = _derived(notation, q, options, say)
    numbers = Pen(notation, options.digits, SIGNIFICANT, options.links)
    return replace(
        derived,
        sentence=" ".join([derived.sentence, *[say("meaning.borrowed")] * is_borrowed]),
        chain=parameter and chain_of(numbers, parameter, sample, say),
        loss_curve=parameter and loss_curve(trace, parameter),
        check=parameter and checked(notation, [parameter], options.h, say)[0],
        activation_curve=activation_curve(trace, q.at[0], q.at[1], q.at[2]) if is_of_unit else None,
    )


@ignore_overflow
def explain_all(
    experiment: Experiment, options: TraceOptions, say: Translator
) -> dict[str, Explanation]:
    """The formula of each number in view, and of its terms in turn, as far as there is room. None
    has a chain, a curve or a check."""
    notation = options.notation_of(trace := experiment.stepped())
    firsts = options.first_units or [0] * len(trace.network.sizes)
    waiting = list(
        islice(_in_view(notation, options.sample_in(experiment), firsts), MOST_EXPLAINED)
    )
    say, explained, seen = notation.translator(say), {}, set(waiting)
    for q in islice(waiting, MOST_EXPLAINED):
        spend(EXPLANATION_COST)
        explained[str(q)] = one = _derived(notation, q, options, say)
        for term in one.terms:
            what, *at = term.quantity.split(":")
            if (new := Q(what, *map(int, at))) not in seen:
                seen.add(new)
                waiting.append(new)
    return explained


def _in_view(notation: Notation, sample: int, firsts: Sequence[int]) -> Iterator[Quantity]:
    """That sample's first, and those that every step shows before those that few do."""
    trace, sizes = notation.trace, notation.trace.network.sizes
    gathered, flow = ("error", "flows") if notation.has_errors else ("da", "da_parts")
    kinds = ["a", "z", "weights", "biases", "products", "slope"]
    if trace.has_targets:
        kinds[2:2] = [
            "loss",
            "loss_after",
            "objective",
            "objective_after",
            "targets",
            gathered,
            "dz",
        ]
        kinds += ["dw", "db", flow, "new_weights", "new_biases", "weight_changes", "bias_changes"]
        kinds += ["new_z", "new_a", *["shares"] * notation.has_errors]
    units = [range(n)[first:][:WIDEST_BY_UNIT] for n, first in zip(sizes, firsts, strict=False)]
    for s in sorted(range(min(trace.samples, sample + MOST_EXPLAINED)), key=lambda s: s != sample):
        for what in (what for what in kinds if s == sample or "s" in QUANTITY_KINDS[what].axes):
            kind, L = QUANTITY_KINDS[what], trace.network.depth
            first = L if what == "targets" or "l" not in kind.axes else kind.first_layer
            for l in range(first, len(units)):
                ranges: dict[str, Sequence[int]] = {
                    "l": [l],
                    "k": units[l],
                    "j": units[l - 1],
                    "s": [s],
                }
                yield from (Q(what, *at) for at in product(*map(ranges.__getitem__, kind.axes)))


def _derived(
    notation: Notation, q: Quantity, options: FormulaOptions, say: Translator
) -> Explanation:
    numbers = Pen(notation, options.digits, SIGNIFICANT, options.links)
    symbols = Pen(notation, links=options.links, in_symbols=True)
    formula, worked = derive(symbols, q), derive(numbers, q)
    return Explanation(
        **vars(_term(notation, q, say)),
        sentence=say(meaning_of(notation.trace, q)),
        formula=formula and equation(symbols.symbol(q), formula),
        numbers=worked and equation(numbers.symbol(q), worked, numbers.value(q)),
        terms=[_term(notation, term, say) for term in symbols.used],
        chain=None,
        loss_curve=None,
        check=None,
        activation_curve=None,
    )


def _term(notation: Notation, q: Quantity, say: Translator) -> Term:
    name, value = quantity_name(say, notation.trace, q), value_of(notation.trace, q)
    return Term(str(q), name, notation.symbol(q), value if isfinite(value) else None)


def meaning_of(trace: Trace, q: Quantity) -> str:
    """The message that says what it is."""
    return f"meaning.{_variant(trace, q)}"


def _variant(trace: Trace, q: Quantity) -> str:
    if is_direction(trace, q):
        return "direction"
    if q.what == "a" and q.at[0] == 0:
        return "x"
    if not isfinite(value_of(trace, q)):
        return "overflow"
    if q.what in ("error", "da") and q.at[0] < trace.network.depth:
        return f"{q.what}.hidden"
    if q.what in ("shares", "flows") and trace.settings.rule.denominator == "sum":
        return "cancelling" if cancels(trace.network.W[q.at[0]][q.at[1]])[0] else q.what
    return q.what

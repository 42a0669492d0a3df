"""How one number came about. Each of its terms can be asked about in turn."""

from dataclasses import dataclass
from math import isfinite
from typing import Annotated

from pydantic import Field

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
    numbers = Pen(notation, options.digits, SIGNIFICANT, options.links)
    symbols = Pen(notation, links=options.links, in_symbols=True)
    formula, worked = derive(symbols, q), derive(numbers, q)
    parameter = parameter_of(q, trace.network.sizes) if trace.has_targets else None
    is_of_unit = (
        QUANTITY_KINDS[q.what].axes == "lks" and q.what in ("z", "a", "slope", "dz") and q.at[0] > 0
    )
    return Explanation(
        **vars(_term(notation, q, say)),
        sentence=" ".join(map(say, [meaning_of(trace, q), *["meaning.borrowed"] * is_borrowed])),
        formula=formula and equation(symbols.symbol(q), formula),
        numbers=worked and equation(numbers.symbol(q), worked, numbers.value(q)),
        terms=[_term(notation, term, say) for term in symbols.used],
        chain=parameter and chain_of(numbers, parameter, sample, say),
        loss_curve=parameter and loss_curve(trace, parameter),
        check=parameter and checked(notation, [parameter], options.h, say)[0],
        activation_curve=activation_curve(trace, q.at[0], q.at[1], q.at[2]) if is_of_unit else None,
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

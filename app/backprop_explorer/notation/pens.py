"""A derivation is written once, and a pen decides whether it comes out in symbols or numbers."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from math import isfinite
from string import Template

import numpy as np

from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.trace import Trace
from backprop_explorer.notation.numbers import latex
from backprop_explorer.notation.quantities import Quantity, value_of
from backprop_explorer.notation.symbols import Notation

LONGEST_SUM, KEPT_TERMS = 10, 4

# ⟦…⟧ marks a number that needs brackets, unless it opens an expression and has no power.
_OPENING = re.compile(r"(^\{?|\(\{?|, |& |\\\\ |\\frac\{|\}\{|\\lvert )⟦([^⟧]*)⟧(?!\}\^)")


@dataclass(frozen=True)
class Pen:
    notation: Notation
    digits: int = 3
    significant: int = 2
    links: bool = False  # wrap each quantity in KaTeX's \htmlData, for the page to point at
    in_symbols: bool = False
    used: dict[Quantity, str] = field(init=False, default_factory=dict)  # in order of first use

    @property
    def trace(self) -> Trace:
        return self.notation.trace

    def __call__(self, q: Quantity) -> str:
        if q not in self.used:
            self.used[q] = self.symbol(q) if self.in_symbols else self._number_of(q)
        return self.used[q]

    def negated(self, q: Quantity) -> str:
        if self.in_symbols:
            return f"(-{self(q)})"
        return self.linked(q, self.operand(-value_of(self.trace, q)))

    def symbol(self, q: Quantity) -> str:
        return self.linked(q, self.notation.symbol(q))

    def value(self, q: Quantity) -> str:
        return self.linked(q, self.number(value_of(self.trace, q)))

    def number(self, value: float) -> str:
        if not isfinite(value):
            return r"\infty" if value > 0 else r"-\infty" if value < 0 else "?"
        return latex(value, self.digits, self.significant)

    def operand(self, value: float) -> str:
        number = self.number(value)
        return f"⟦{number}⟧" if "-" in number or r"\text" in number else number

    def fill(self, template: str, **parts: Quantity | Callable[[], object]) -> str:
        """Only the parts that the template names are written, so only they count as its terms."""
        form = Template(template)
        named = {name: parts[name] for name in form.get_identifiers()}
        return form.substitute(
            {n: part() if callable(part) else self(part) for n, part in named.items()}
        )

    def sum(self, values: Array, term: Callable[[int], str]) -> str:
        """A long sum keeps its largest terms, and gives the true total of the others."""
        if len(values) <= LONGEST_SUM:
            return " + ".join(term(i) for i in range(len(values)))
        by_size = np.argsort(-np.abs(values), kind="stable")
        kept, others = sorted(by_size[:KEPT_TERMS].tolist()), by_size[KEPT_TERMS:]
        rest = self.operand(float(values[others].sum()))
        rest = r"\cdots" if self.in_symbols else rf"\underbrace{{{rest}}}_{{\cdots\,{len(others)}}}"
        return " + ".join([*map(term, kept), rest])

    def _number_of(self, q: Quantity) -> str:
        return self.linked(q, self.operand(value_of(self.trace, q)))

    def linked(self, q: Quantity | str | None, text: str) -> str:
        if not (self.links and q):
            return text
        opening, closing = ("⟦", "⟧") if text.startswith("⟦") else ("", "")
        return rf"{opening}\htmlData{{q={q}}}{{{text.strip('⟦⟧')}}}{closing}"


def times(*factors: str) -> str:
    """Braced, so that a long line wraps between products and not inside one."""
    return "{" + r" \times ".join(factors) + "}"


def with_brackets(text: str) -> str:
    return _OPENING.sub(r"\1\2", text).replace("⟦", "(").replace("⟧", ")")

"""A unit's error is shared out along its edges, or its dz is sent back along them."""

from backprop_explorer.engine.rules import cancels
from backprop_explorer.notation.equations import Equation, equation_of
from backprop_explorer.notation.numbers import format_percent, format_signed
from backprop_explorer.notation.quantities import Q
from backprop_explorer.stepping.steps.kind import MOST_LISTED, Sentence, StepKind, Worked


class SplitStep(StepKind):
    name, phase, made, carries = "split", "backward", ("flows",), "flows"

    def results(self) -> Worked:
        units, sources = self.units(), self.in_order(self.l - 1)
        flows = (Q(self.made[0], self.l, k, j, self.s) for k in units for j in sources)
        return flows, len(units) * len(sources)

    @property
    def flow(self) -> str:
        n, rule = self.symbols, self.trace.settings.rule
        share = {
            "sum": rf"\frac{{{n.edge('w')}}}{{\sum_i {n.edge('w', 'ki')}}}",
            "abs_sum": rf"\frac{{{n.edge('w')}}}{{\sum_i \lvert {n.edge('w', 'ki')} \rvert}}",
            None: n.edge("w"),
        }[rule.denominator]
        carried = f"(-{n.unit('dz')})" if rule.carries_dz else n.unit("e")
        return rf"{share} \, {carried}"

    def rule(self) -> list[str]:
        return [f"{self.symbols.edge('f')} = {self.flow}"]

    def matrices(self) -> list[Equation]:
        n, rule = self.symbols, self.trace.settings.rule
        sign, carried = ("= -", "dz") if rule.carries_dz else ("=", "error")
        shares = n.factor("shares.T" if rule.denominator else "weights.T")
        product = n.product(sign, shares, n.factor(carried))
        return [equation_of(n.at(self.l - 1).result("error"), *product)]

    def sentence(self) -> Sentence:
        trace, rule, l, k = self.trace, self.trace.settings.rule, self.l, self.k
        if k is None:
            return f"{rule.name}.layer", {}
        row, carried = trace.network.W[l][k], trace.carried[l][k, self.s]
        facts: dict[str, object] = {"carried": format_signed(carried, self.pen.digits)}
        if rule.denominator == "sum" and cancels(row)[0]:
            return "cancelling", facts
        if rule.denominator and len(row) <= MOST_LISTED and row.any():
            shares = ", ".join(map(format_percent, trace.shares[l][k]))
            return f"{rule.name}.few", facts | {"weights": self.numbers(row), "shares": shares}
        return f"{rule.name}.unit", facts

    def notation(self) -> list[str]:
        return [self.name] + ["shares"] * bool(self.trace.settings.rule.denominator)


class SendBackStep(SplitStep):
    made, carries = ("da_parts",), "da_parts"

    @property
    def flow(self) -> str:
        return rf"{self.symbols.edge('w')} \, {self.symbols.unit('dz')}"

    def matrices(self) -> list[Equation]:
        n = self.symbols
        product = n.product("=", n.factor("weights.T"), n.factor("dz"))
        return [equation_of(n.at(self.l - 1).result("da"), *product)]

    def sentence(self) -> Sentence:
        if self.k is None:
            return "gradient.layer", {}
        dz = self.trace.dz[self.l][self.k, self.s]
        return "gradient.unit", {"carried": format_signed(dz, self.pen.digits)}

"""Z = W A + b"""

from backprop_explorer.notation.equations import Equation, equation_of
from backprop_explorer.stepping.steps.kind import Sentence, StepKind


class SumStep(StepKind):
    name, phase, made, carries = "sum", "forward", ("z", "products"), "products"

    def rule(self) -> list[str]:
        n = self.symbols
        return [rf"{n.unit('z')} = \sum_j {n.edge('w')} \, {n.source} + {n.unit('b')}"]

    def matrices(self) -> list[Equation]:
        n = self.symbols
        product = n.product("=", n.factor("weights"), n.at(self.l - 1).factor("a"))
        return [equation_of(n.result("z"), *product, n.matrix("+", "biases", "column"))]

    def sentence(self) -> Sentence:
        if self.k is None:
            return "layer", {}
        return "unit", {"z": self.number(self.trace.before.z[self.l][self.k, self.s])}

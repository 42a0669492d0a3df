"""E = Y − A, at the output."""

from backprop_explorer.notation.equations import Equation, equation_of
from backprop_explorer.stepping.steps.kind import Sentence, StepKind


class ErrorStep(StepKind):
    name, phase, made = "error", "loss", ("error",)

    def rule(self) -> list[str]:
        return [f"{self.symbols.unit('e')} = y_k - {self.symbols.unit('a')}"]

    def matrices(self) -> list[Equation]:
        n = self.symbols
        return [equation_of(n.result("error"), n.matrix("=", "targets"), n.matrix("-", "a"))]

    def sentence(self) -> Sentence:
        return "layer", {}

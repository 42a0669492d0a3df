"""dW = dZ Aᵀ / m, and db."""

from backprop_explorer.notation.equations import Equation, equation_of
from backprop_explorer.stepping.steps.kind import Sentence, StepKind, Worked


class GradientStep(StepKind):
    name, phase, made, carries = "gradient", "backward", ("dw", "db"), "dw"

    def results(self) -> Worked:
        return self.parameters("dw", "db")

    def rule(self) -> list[str]:
        n = self.symbols
        dz = n.mean + n.unit("dz")
        return [rf"{n.edge('dw')} = {dz} \, {n.source}", f"{n.unit('db')} = {dz}"]

    def matrices(self) -> list[Equation]:
        n, m = self.symbols, self.trace.samples
        mean = rf"\frac{{1}}{{{m}}}" if m > 1 else ""
        sources = n.matrix(r"\cdot", "a.T", "right", self.l - 1)
        return [
            equation_of(n.result("dw"), n.matrix(f"= {mean}", "dz", "left"), sources),
            equation_of(
                n.result("db"), n.matrix(rf"= {mean} \sum_s" if mean else "=", "dz", "summed")
            ),
        ]

    def title(self, variant: str = "") -> str:
        return super().title("" if self.trace.is_gradient(self.l) else ".direction")

    def sentence(self) -> Sentence:
        variant = "true" if self.trace.is_gradient(self.l) else "direction"
        return ".".join([variant, *self.of_batch]), {"samples": self.trace.samples}

    def notation(self) -> list[str]:
        return [self.name, *self.of_batch]

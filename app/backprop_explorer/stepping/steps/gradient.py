"""dW = dZ Aᵀ / m, and db."""

from backprop_explorer.notation.equations import Equation, equation_of
from backprop_explorer.stepping.steps.kind import Sentence, StepKind, Worked


class GradientStep(StepKind):
    name, phase, made, carries = "gradient", "backward", ("dw", "db", "penalised"), "dw"

    def results(self) -> Worked:
        return self.parameters(("dw", "penalised")[: 1 + self.trace.settings.has_penalty], "db")

    def rule(self) -> list[str]:
        n = self.symbols
        dz, w = n.over_samples + n.unit("dz"), n.edge("w")
        pulls = "".join(f" {before}{w}{after}" for before, after in self._pulls)
        penalised = [f"{n.edge('g')} = {n.edge('dw')}{pulls}"] * bool(pulls)
        return [rf"{n.edge('dw')} = {dz} \, {n.source}", f"{n.unit('db')} = {dz}", *penalised]

    def matrices(self) -> list[Equation]:
        n, m = self.symbols, self.trace.samples
        # The course that writes dW keeps its 1/m for a single sample too.
        is_batch = m > 1 or self.pen.notation.name == "da"
        mean = r"\frac{1}{$m}" * (is_batch and self.trace.settings.reduction == "mean")
        product = n.product(f"= {mean}", n.factor("dz"), n.at(self.l - 1).factor("a.T"))
        total = n.matrix(rf"= {mean} \sum_s" if is_batch else "=", "dz", "summed")
        pulls = [n.matrix(before, "weights", after=after) for before, after in self._pulls]
        return [
            equation_of(n.result("dw"), *product, m=m),
            equation_of(n.result("db"), total, m=m),
            *[equation_of(n.result("penalised"), n.matrix("=", "dw"), *pulls)] * bool(pulls),
        ]

    @property
    def _pulls(self) -> list[tuple[str, str]]:
        """What stands on either side of the weight, in each penalty's derivative."""
        l1, l2 = (r"+ \lambda_1 \operatorname{sign}(", ")"), (r"+ \lambda_2 \, ", "")
        return [l1] * bool(self.trace.settings.l1) + [l2] * bool(self.trace.settings.l2)

    def title(self, variant: str = "") -> str:
        return super().title("" if self.trace.is_gradient(self.l) else ".direction")

    def sentence(self) -> Sentence:
        variant = "true" if self.trace.is_gradient(self.l) else "direction"
        return ".".join([variant, *self.of_batch]), {"samples": self.trace.samples}

    def notation(self) -> list[str]:
        of_samples = self.of_batch or ["one_sample"] * (self.pen.notation.name == "da")
        return [self.name, *of_samples, *["penalised"] * bool(self._pulls)]

"""Where the way back starts: at the output, E = Y − A, or the loss's own dA."""

import numpy as np

from backprop_explorer.notation.equations import Equation, equation_of, in_letters
from backprop_explorer.notation.formulas import LOSS_FORMULAS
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


class OutputGradientStep(ErrorStep):
    made = ("da",)

    def rule(self) -> list[str]:
        n, da = self.symbols, LOSS_FORMULAS[self.trace.settings.loss.name].da
        return [f"{n.unit('da')} = {in_letters(da, y='y_k', a=n.unit('a'), n='n')}"]

    def matrices(self) -> list[Equation]:
        n, loss = self.symbols, self.trace.settings.loss
        result = n.result("da")
        if not loss.output:
            factor = LOSS_FORMULAS[loss.name].slope_factor.removesuffix(r" \times ")
            a = n.matrix(f"= {factor}{'(' * bool(factor)}", "a")
            y = n.matrix("-", "targets", after=")" * bool(factor))
            return [equation_of(result, a, y, n=self.trace.network.sizes[self.l])]
        terms = [n.matrix("= -", "targets"), n.matrix("/", "a")]
        if self.trace.network.g[self.l].elementwise:
            terms += [n.matrix("+ (1 -", "targets"), n.matrix(") / (1 -", "a", after=")")]
        return [equation_of(result, *terms)]

    def sentence(self) -> Sentence:
        is_held = np.isfinite(self.trace.da[self.l][:, self.s]).all()
        return "layer" if is_held else "overflow", {}

    def notation(self) -> list[str]:
        return [self.name] + ["by_cell"] * bool(self.trace.settings.loss.output)

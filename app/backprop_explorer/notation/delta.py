"""The three ways in which a layer's dZ comes from its error, each in all its forms."""

from dataclasses import dataclass
from typing import ClassVar

from backprop_explorer.engine.trace import Trace
from backprop_explorer.notation.equations import Equation, LayerNotation, equation_of, in_letters
from backprop_explorer.notation.formulas import ACTIVATION_FORMULAS, LOSS_FORMULAS
from backprop_explorer.notation.pens import Pen, times
from backprop_explorer.notation.quantities import Q


@dataclass(frozen=True)
class ThroughSlope(LayerNotation):
    """dz = −e g′(z)"""

    at_output: ClassVar[str] = "output"  # names its sentence
    has_slope: ClassVar[bool] = True
    is_one_factor: ClassVar[bool] = False  # of the chain rule, with no ∂L/∂a of its own

    @property
    def factor(self) -> str:
        """The loss's own, in terms of $n."""
        is_output = self.l == self.trace.network.depth
        return LOSS_FORMULAS[self.trace.settings.loss.name].slope_factor * is_output

    def minus(self, n: object) -> str:
        return f"-{in_letters(self.factor, n=str(n))}"

    def derivation(self, pen: Pen, k: int, s: int) -> str:
        error, slope = (pen(Q(what, self.l, k, s)) for what in ("error", "slope"))
        return rf"-{self._factor_by(pen)}{error} \times {slope}"

    def rule(self) -> list[str]:
        slope = ACTIVATION_FORMULAS[self.trace.network.g[self.l].name].slope
        return [
            rf"{self.unit('dz')} = {self.minus('n')}{self.unit('e')} \, g'({self.unit('z')})",
            f"g'(z) = {in_letters(slope, z='z', a='a')}",
        ]

    def matrices(self) -> Equation:
        error = self.matrix(f"= {self.minus(self._units)}", "error")
        return equation_of(self.result("dz"), error, self.matrix(r"\odot", "slope"))

    @property
    def _units(self) -> int:
        return self.trace.network.sizes[self.l]

    def _factor_by(self, pen: Pen) -> str:
        return pen.fill(self.factor, n=lambda: self._units)


class ThroughSoftmax(ThroughSlope):
    """Each z moves every output, so the slope is a Jacobian."""

    at_output, is_one_factor = "softmax", True

    def derivation(self, pen: Pen, k: int, s: int) -> str:
        l, error = self.l, pen(Q("error", self.l, k, s))
        weighted = pen.sum(
            self.trace.error[l][:, s] * self.trace.before.a[l][:, s],
            lambda i: times(pen(Q("error", l, i, s)), pen(Q("a", l, i, s))),
        )
        a = pen(Q("a", l, k, s))
        return rf"-{self._factor_by(pen)}{a} \times \bigl({error} - ({weighted})\bigr)"

    def rule(self) -> list[str]:
        weighted = rf"\sum_i {self.unit('e', 'i')} {self.unit('a', 'i')}"
        spread = rf"{self.unit('a')} \Bigl({self.unit('e')} - {weighted}\Bigr)"
        return [f"{self.unit('dz')} = {self.minus('n')}{spread}"]

    def matrices(self) -> Equation:
        jacobian = rf"= {self.minus(self._units)}J_{{\mathrm{{softmax}}}} \cdot"
        return equation_of(self.result("dz"), self.matrix(jacobian, "error", "right"))


class SlopeCancelled(ThroughSlope):
    """Under a cross-entropy, dz = a − y."""

    at_output, has_slope, is_one_factor = "cancelled", False, True

    def derivation(self, pen: Pen, k: int, s: int) -> str:
        return f"-{pen(Q('error', self.l, k, s))}"

    def rule(self) -> list[str]:
        return [f"{self.unit('dz')} = {self.unit('a')} - y_k = -{self.unit('e')}"]

    def matrices(self) -> Equation:
        return equation_of(self.result("dz"), self.matrix("=", "a"), self.matrix("-", "targets"))


def delta_of(trace: Trace, l: int) -> ThroughSlope:
    if l == trace.network.depth and trace.settings.loss.output:
        return SlopeCancelled(trace, l)
    return (ThroughSlope if trace.network.g[l].elementwise else ThroughSoftmax)(trace, l)

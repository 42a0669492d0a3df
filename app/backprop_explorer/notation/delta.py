"""The ways in which a layer's dZ comes about, each in all its forms."""

from dataclasses import dataclass
from typing import ClassVar

from backprop_explorer.notation.equations import Equation, LayerNotation, equation_of, in_letters
from backprop_explorer.notation.formulas import ACTIVATION_FORMULAS, LOSS_FORMULAS
from backprop_explorer.notation.pens import Pen, times
from backprop_explorer.notation.quantities import QUANTITY_KINDS, Q
from backprop_explorer.notation.symbols import Notation


@dataclass(frozen=True)
class ThroughSlope(LayerNotation):
    """dz = da g′(z), which is −e g′(z)"""

    at_output: ClassVar[str] = "output"  # names its sentence
    has_slope: ClassVar[bool] = True
    is_one_factor: ClassVar[bool] = False  # of the chain rule, with no ∂L/∂a of its own

    @property
    def upstream(self) -> str:
        return "error" if self.notation.has_errors else "da"

    @property
    def scale(self) -> str:
        """What turns the upstream number into ∂L/∂a, in terms of the $n outputs."""
        if not self.notation.has_errors:
            return ""
        is_output = self.l == self.trace.network.depth
        return "-" + LOSS_FORMULAS[self.trace.settings.loss.name].slope_factor * is_output

    @property
    def by_cell(self) -> str:
        return r"\ast" if self.notation.name == "da" else r"\odot"

    def derivation(self, pen: Pen, k: int, s: int) -> str:
        upstream, slope = (pen(Q(what, self.l, k, s)) for what in (self.upstream, "slope"))
        return rf"{self._scale_by(pen)}{upstream} \times {slope}"

    def rule(self) -> list[str]:
        slope = ACTIVATION_FORMULAS[self.trace.network.g[self.l].name].slope
        return [
            rf"{self.unit('dz')} = {self._da_in_letters()} \, g'({self.unit('z')})",
            f"g'(z) = {in_letters(slope, z='z', a='a')}",
        ]

    def matrices(self) -> Equation:
        upstream = self.matrix(f"= {self._scale_in_numbers}", self.upstream)
        return equation_of(self.result("dz"), upstream, self.matrix(self.by_cell, "slope"))

    def _da_in_letters(self) -> str:
        return in_letters(self.scale, n="n") + self._upstream_at("k")

    def _upstream_at(self, index: str) -> str:
        return self.unit(QUANTITY_KINDS[self.upstream].letter, index)

    @property
    def _scale_in_numbers(self) -> str:
        return in_letters(self.scale, n=str(self.trace.network.sizes[self.l]))

    def _scale_by(self, pen: Pen) -> str:
        return pen.fill(self.scale, n=lambda: self.trace.network.sizes[self.l])


class FromNextDelta(ThroughSlope):
    """δ = (Wᵀ δ) ⊙ g′(z): the books that write δ go straight from one layer's to the next."""

    def derivation(self, pen: Pen, k: int, s: int) -> str:
        total = sent_back(pen, self.l, k, s)
        return rf"\bigl({total}\bigr) \times {pen(Q('slope', self.l, k, s))}"

    def matrices(self) -> Equation:
        later = self.at(self.l + 1)
        back = self.product("= (", later.factor("weights.T"), later.factor("dz"), ")")
        return equation_of(self.result("dz"), *back, self.matrix(self.by_cell, "slope"))

    def _da_in_letters(self) -> str:
        later = self.at(self.l + 1)
        return rf"\Bigl(\sum_i {later.edge('w', 'ik')} \, {later.unit('dz', 'i')}\Bigr)"


class ThroughSoftmax(ThroughSlope):
    """Each z moves every output, so the slope is a Jacobian."""

    at_output, is_one_factor = "softmax", True

    def derivation(self, pen: Pen, k: int, s: int) -> str:
        l, own = self.l, pen(Q(self.upstream, self.l, k, s))
        weighted = pen.sum(
            getattr(self.trace, self.upstream)[l][:, s] * self.trace.before.a[l][:, s],
            lambda i: times(pen(Q(self.upstream, l, i, s)), pen(Q("a", l, i, s))),
        )
        a = pen(Q("a", l, k, s))
        return rf"{self._scale_by(pen)}{a} \times \bigl({own} - ({weighted})\bigr)"

    def rule(self) -> list[str]:
        weighted = rf"\sum_i {self._upstream_at('i')} {self.unit('a', 'i')}"
        spread = rf"{self.unit('a')} \Bigl({self._upstream_at('k')} - {weighted}\Bigr)"
        return [f"{self.unit('dz')} = {in_letters(self.scale, n='n')}{spread}"]

    def matrices(self) -> Equation:
        before, jacobian = f"= {self._scale_in_numbers}", r"\operatorname{softmax}'(Z)"
        if self.notation.is_mirrored:
            upstream = self.matrix(before, self.upstream, "right", rf"\cdot {jacobian}")
        else:
            upstream = self.matrix(rf"{before}{jacobian} \cdot", self.upstream, "right")
        return equation_of(self.result("dz"), upstream)


class SlopeCancelled(ThroughSlope):
    """Under a cross-entropy, dz = a − y."""

    at_output, has_slope, is_one_factor = "cancelled", False, True

    def derivation(self, pen: Pen, k: int, s: int) -> str:
        if self.notation.has_errors:
            return f"-{pen(Q('error', self.l, k, s))}"
        return f"{pen(Q('a', self.l, k, s))} - {pen(Q('targets', self.l, k, s))}"

    def rule(self) -> list[str]:
        dz, miss = self.unit("dz"), f"{self.unit('a')} - y_k"
        if self.notation.has_errors:
            return [f"{dz} = {miss} = -{self.unit('e')}"]
        if self.trace.network.g[self.l].elementwise:
            return [rf"{dz} = {self.unit('da')} \, g'({self.unit('z')}) = {miss}"]
        through = rf"\frac{{\partial {self.unit('a', 'i')}}}{{\partial {self.unit('z')}}}"
        return [rf"{dz} = \sum_i {self.unit('da', 'i')} \, {through} = {miss}"]

    def matrices(self) -> Equation:
        return equation_of(self.result("dz"), self.matrix("=", "a"), self.matrix("-", "targets"))


def delta_of(notation: Notation, l: int) -> ThroughSlope:
    trace = notation.trace
    if l < trace.network.depth:
        return (FromNextDelta if notation.name == "delta" else ThroughSlope)(notation, l)
    if trace.settings.loss.output:
        return SlopeCancelled(notation, l)
    return (ThroughSlope if trace.network.g[l].elementwise else ThroughSoftmax)(notation, l)


def sent_back(pen: Pen, l: int, j: int, s: int) -> str:
    """Σ w dz over the edges that leave unit j of layer l."""
    return pen.sum(
        pen.trace.network.W[l + 1][:, j] * pen.trace.dz[l + 1][:, s],
        lambda k: times(pen(Q("weights", l + 1, k, j)), pen(Q("dz", l + 1, k, s))),
    )

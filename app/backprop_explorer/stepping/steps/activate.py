"""A = g(Z)"""

from itertools import chain

from backprop_explorer.notation.equations import Equation, equation_of, in_letters
from backprop_explorer.notation.formulas import ACTIVATION_FORMULAS
from backprop_explorer.notation.quantities import Q
from backprop_explorer.stepping.curves import ActivationCurve, activation_curve
from backprop_explorer.stepping.steps.kind import Sentence, StepKind, Worked


class ActivateStep(StepKind):
    name, phase, made = "activate", "forward", ("a",)

    def results(self) -> Worked:
        lines, count = super().results()
        if self.trace.network.g[self.l].elementwise:
            return lines, count
        return chain([Q("exp_sum", self.l, self.s)], lines), count + 1

    def rule(self) -> list[str]:
        n, g = self.symbols, self.trace.network.g[self.l]
        if g.elementwise:
            return [
                f"{n.unit('a')} = {in_letters(ACTIVATION_FORMULAS[g.name].value, z=n.unit('z'))}"
            ]
        total = f"T^{{[{self.l}]}}"
        return [
            rf"{total} = \sum_i \exp({n.unit('z', 'i')})",
            rf"{n.unit('a')} = \frac{{\exp({n.unit('z')})}}{{{total}}}",
        ]

    def matrices(self) -> list[Equation]:
        n, g = self.symbols, self.trace.network.g[self.l]
        function = rf"= \operatorname{{{g.name.replace('_', '-')}}}("
        sums = n.matrix(function, "z", "same" if g.elementwise else "right", after=")")
        return [equation_of(n.result("a"), sums)]

    def sentence(self) -> Sentence:
        g, forward = self.trace.network.g[self.l], self.trace.before
        if self.k is None:
            return "layer" if g.elementwise else "softmax", {"g": self.activation}
        z, a = (values[self.l][self.k, self.s] for values in (forward.z, forward.a))
        return "off" if g.has_kink and a == 0 else "unit", {
            "z": self.number(z),
            "a": self.number(a),
        }

    def notation(self) -> list[str]:
        return [self.name, *self.of_activation]

    def curve(self) -> ActivationCurve | None:
        return None if self.k is None else activation_curve(self.trace, self.l, self.k, self.s)

"""From a layer's error, or its dA, to its dZ."""

from backprop_explorer.notation.delta import delta_of
from backprop_explorer.notation.equations import Equation
from backprop_explorer.stepping.curves import ActivationCurve, activation_curve
from backprop_explorer.stepping.steps.kind import MOST_LISTED, Sentence, StepKind


class DeltaStep(StepKind):
    name, phase, made = "delta", "backward", ("dz", "slope")

    def rule(self) -> list[str]:
        return delta_of(self.pen.notation, self.l).rule()

    def matrices(self) -> list[Equation]:
        return [delta_of(self.pen.notation, self.l).matrices()]

    def sentence(self) -> Sentence:
        if self.l == self.trace.network.depth:
            return delta_of(self.pen.notation, self.l).at_output, {}
        return "hidden" if self.trace.is_gradient(self.l) else "direction", {}

    def notation(self) -> list[str]:
        by_cell = "asterisk" if self.pen.notation.name == "da" else "odot"
        has_slope = delta_of(self.pen.notation, self.l).has_slope
        slope = ["slope", by_cell, *self.of_activation] * has_slope
        return slope + ["dz_stays"] * (not self.trace.settings.rule.carries_dz)

    def curve(self) -> ActivationCurve | None:
        """Where the slopes come from, for a layer with few enough units to tell apart."""
        first, *others = self.units()
        if delta_of(self.pen.notation, self.l).is_one_factor or len(others) >= MOST_LISTED:
            return None
        return activation_curve(self.trace, self.l, first, self.s, others)

"""Each unit of the layer before adds up what has reached it."""

import numpy as np

from backprop_explorer.engine.comparison import total
from backprop_explorer.notation.derivations import gathered
from backprop_explorer.notation.quantities import QUANTITY_KINDS, Q, Quantity
from backprop_explorer.stepping.steps.kind import Conservation, Sentence, Worked
from backprop_explorer.stepping.steps.split import SendBackStep, SplitStep


class GatherStep(SplitStep):
    name, made = "gather", ("error",)

    @classmethod
    def subject(cls, l: int) -> int:
        return l - 1

    def uses(self) -> list[int]:
        return [self.l]

    def results(self) -> Worked:
        units = self.in_order(self.l - 1)
        return (Q(self.made[0], self.l - 1, j, self.s) for j in units), len(units)

    def line(self, q: Quantity) -> str:
        return gathered(self.pen, q)

    def sides(self) -> tuple[str, str, str]:
        """The error, as a sum of flows, and with each flow written out."""
        return (
            self.symbols.at(self.l - 1).unit(QUANTITY_KINDS[self.made[0]].letter, "j"),
            rf"\sum_k {self.symbols.edge('f')}",
            rf"\sum_k {self.flow}",
        )

    def rule(self) -> list[str]:
        return [" = ".join(self.sides())]

    def sentence(self) -> Sentence:
        return "hidden" if self.l > 1 else "inputs", {}

    def notation(self) -> list[str]:
        return [self.name]

    def check(self) -> Conservation | None:
        before, after = (self.trace.error[l][:, self.s] for l in (self.l, self.l - 1))
        moved = max(np.abs(self.trace.flows(self.l, self.s)).sum(), np.abs(before).sum())
        conserved = bool(abs(before.sum() - after.sum()) <= 1e-13 * moved)
        sums = total(before), total(after)
        facts = {"before": self.number(sums[0]), "after": self.number(sums[1])}
        return Conservation(
            conserved, *sums, self.say(f"check.{'kept' if conserved else 'changed'}", **facts)
        )


class GatherGradientStep(GatherStep, SendBackStep):
    made, carries = ("da",), "da_parts"

    def check(self) -> None:
        """Derivatives are not shared out, so their total means nothing."""

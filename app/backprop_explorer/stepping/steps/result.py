"""The loss again, with the new weights."""

from backprop_explorer.notation.numbers import format_number
from backprop_explorer.stepping.steps.kind import Sentence
from backprop_explorer.stepping.steps.loss import LossStep


class ResultStep(LossStep):
    name, phase, new = "result", "update", "new_"
    made = ("loss_after", "penalty_after", "objective_after")

    @classmethod
    def makes(cls, l: int) -> list[str]:
        return [*super().makes(l), *(f"new_a:{layer}" for layer in range(1, l + 1))]

    def uses(self) -> list[int]:
        return list(range(self.l))

    def sentence(self) -> Sentence:
        old, new = self.trace.before.objective, self.trace.after.objective
        apart = (
            d for d in range(self.pen.digits, 16) if format_number(old, d) != format_number(new, d)
        )
        digits = next(apart, 0)
        variant = "same" if not digits else "fell" if new < old else "rose"
        digits = digits or self.viewing.pen.digits
        facts = {"before": format_number(old, digits), "after": format_number(new, digits)}
        what = self.say(f"step.result.{'objective' if self.trace.settings.has_penalty else 'loss'}")
        return variant, {"what": what, **facts}

    def notation(self) -> list[str]:
        return [self.name]

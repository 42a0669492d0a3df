"""One number for how far the outputs are from the targets."""

from typing import ClassVar

from backprop_explorer.notation.equations import Equation, equation_of, in_letters
from backprop_explorer.notation.formulas import LOSS_FORMULAS
from backprop_explorer.notation.quantities import NEW, Q
from backprop_explorer.notation.symbols import LOSS
from backprop_explorer.stepping.steps.kind import Phase, Sentence, StepKind, Worked


class LossStep(StepKind):
    name = "loss"
    phase: ClassVar[Phase] = "loss"
    made: ClassVar[tuple[str, ...]] = ("loss", "penalty", "objective")
    new = ""  # "new_" after the update

    def results(self) -> Worked:
        each = [Q(f"{self.new}losses", self.s)] * (self.trace.samples > 1)
        lines = [*each, *map(Q, self.made if self.trace.settings.has_penalty else self.made[:1])]
        return iter(lines), len(lines)

    def rule(self) -> list[str]:
        settings, over_samples = self.trace.settings, self.symbols.over_samples
        loss, mark = LOSS_FORMULAS[settings.loss.name], NEW * bool(self.new)
        term = in_letters(loss.term, y="y_k", a=f"a^{{[{self.l}]{mark}}}_k")
        term = rf"\bigl({term}\bigr)" if " + " in term else term
        factor = (
            f"-{over_samples}"
            if loss.factor == "-"
            else over_samples + in_letters(loss.factor, n="n")
        )
        cost, penalty, _ = (self.pen.notation.symbol(Q(what)) for what in self.made)
        l1, l2 = r"\lambda_1 \sum \lvert w \rvert", r"\frac{\lambda_2}{2} \sum w^2"
        penalties = " + ".join([l1] * bool(settings.l1) + [l2] * bool(settings.l2))
        return [
            rf"{cost} = {factor} \sum_k {term}",
            *[f"{penalty} = {penalties}"] * bool(penalties),
        ]

    def matrices(self) -> list[Equation]:
        return [equation_of(self.symbols.result(what)) for what in (f"{self.new}a", "targets")]

    def sentence(self) -> Sentence:
        name, samples = self.say(f"loss.{self.trace.settings.loss.name}"), self.trace.samples
        facts = {"name": name, "loss": self.number(self.trace.before.loss), "samples": samples}
        return "batch" if samples > 1 else "sample", facts

    def notation(self) -> list[str]:
        cost = ["cost"] * (self.pen.notation.cost != LOSS)
        return [self.name, *cost, *self.of_batch, *["penalty"] * self.trace.settings.has_penalty]
